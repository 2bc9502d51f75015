# the sign of x: -1, 0 or 1
sw $a0, 0($sp)
lw $t0, 0($sp)
li $t1, 31
srav $t0, $t0, $t1
sw $t0, 4($sp)
li $t0, 0
lw $t1, 0($sp)
subu $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 8($sp)
li $t1, 31
srlv $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 4($sp)
lw $t1, 12($sp)
or $t0, $t0, $t1
move $v0, $t0
