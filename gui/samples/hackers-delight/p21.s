# the value after x in the cycle y, z, w
sw $a0, 0($sp)
sw $a1, 4($sp)
sw $a2, 8($sp)
sw $a3, 12($sp)
lw $t0, 0($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 16($sp)
li $t1, 1
sltu $t0, $t0, $t1
sw $t0, 20($sp)
li $t0, 0
lw $t1, 20($sp)
subu $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 4($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 0($sp)
lw $t1, 4($sp)
xor $t0, $t0, $t1
sw $t0, 32($sp)
lw $t0, 32($sp)
li $t1, 1
sltu $t0, $t0, $t1
sw $t0, 36($sp)
li $t0, 0
lw $t1, 36($sp)
subu $t0, $t0, $t1
sw $t0, 40($sp)
lw $t0, 8($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
sw $t0, 44($sp)
lw $t0, 24($sp)
lw $t1, 28($sp)
and $t0, $t0, $t1
sw $t0, 48($sp)
lw $t0, 40($sp)
lw $t1, 44($sp)
and $t0, $t0, $t1
sw $t0, 52($sp)
lw $t0, 48($sp)
lw $t1, 52($sp)
xor $t0, $t0, $t1
sw $t0, 56($sp)
lw $t0, 56($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
move $v0, $t0
