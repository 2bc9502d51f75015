# the unsigned maximum of x and y
sw $a0, 0($sp)
sw $a1, 4($sp)
lw $t0, 0($sp)
lw $t1, 4($sp)
sltu $t0, $t0, $t1
sw $t0, 8($sp)
li $t0, 0
lw $t1, 8($sp)
subu $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 4($sp)
lw $t1, 12($sp)
and $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 12($sp)
nor $t0, $t0, $zero
sw $t0, 20($sp)
lw $t0, 0($sp)
lw $t1, 20($sp)
and $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 16($sp)
lw $t1, 24($sp)
or $t0, $t0, $t1
move $v0, $t0
