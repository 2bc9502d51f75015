# the unsigned mean of x and y, rounded up
sw $a0, 0($sp)
sw $a1, 4($sp)
lw $t0, 0($sp)
li $t1, 1
srlv $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 4($sp)
li $t1, 1
srlv $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 8($sp)
lw $t1, 12($sp)
addu $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 0($sp)
lw $t1, 4($sp)
or $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 20($sp)
li $t1, 1
and $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 16($sp)
lw $t1, 24($sp)
addu $t0, $t0, $t1
move $v0, $t0
