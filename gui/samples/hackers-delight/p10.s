# whether x and y have as many leading zeros
sw $a0, 0($sp)
sw $a1, 4($sp)
lw $t0, 0($sp)
nor $t0, $t0, $zero
sw $t0, 8($sp)
lw $t0, 8($sp)
lw $t1, 4($sp)
and $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 0($sp)
lw $t1, 12($sp)
sltu $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 4($sp)
nor $t0, $t0, $zero
sw $t0, 20($sp)
lw $t0, 20($sp)
lw $t1, 0($sp)
and $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 4($sp)
lw $t1, 24($sp)
sltu $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 16($sp)
lw $t1, 28($sp)
or $t0, $t0, $t1
sw $t0, 32($sp)
lw $t0, 32($sp)
li $t1, 1
xor $t0, $t0, $t1
move $v0, $t0
