# ~x & (x + 1): a mask of the lowest zero
sw $a0, 0($sp)
lw $t0, 0($sp)
nor $t0, $t0, $zero
sw $t0, 4($sp)
lw $t0, 0($sp)
li $t1, 1
addu $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 4($sp)
lw $t1, 8($sp)
and $t0, $t0, $t1
move $v0, $t0
