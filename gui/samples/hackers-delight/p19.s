# x with the fields under mask y and mask y << z exchanged
sw $a0, 0($sp)
sw $a1, 4($sp)
sw $a2, 8($sp)
lw $t0, 0($sp)
lw $t1, 8($sp)
srlv $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 0($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 16($sp)
lw $t1, 4($sp)
and $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 20($sp)
lw $t1, 8($sp)
sllv $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 24($sp)
lw $t1, 20($sp)
xor $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 28($sp)
lw $t1, 0($sp)
xor $t0, $t0, $t1
move $v0, $t0
