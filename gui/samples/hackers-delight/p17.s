# x without its lowest run of ones
sw $a0, 0($sp)
lw $t0, 0($sp)
nor $t0, $t0, $zero
sw $t0, 4($sp)
lw $t0, 4($sp)
li $t1, 1
addu $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 0($sp)
lw $t1, 8($sp)
and $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 0($sp)
lw $t1, 12($sp)
addu $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 16($sp)
lw $t1, 0($sp)
and $t0, $t0, $t1
move $v0, $t0
