# x & (x - 1): clear the lowest one
sw $a0, 0($sp)
lw $t0, 0($sp)
li $t1, 1
subu $t0, $t0, $t1
sw $t0, 4($sp)
lw $t0, 0($sp)
lw $t1, 4($sp)
and $t0, $t0, $t1
move $v0, $t0
