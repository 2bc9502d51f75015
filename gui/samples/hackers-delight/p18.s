# whether x is a power of two
sw $a0, 0($sp)
lw $t0, 0($sp)
li $t1, 1
subu $t0, $t0, $t1
sw $t0, 4($sp)
lw $t0, 4($sp)
lw $t1, 0($sp)
and $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 8($sp)
li $t1, 1
sltu $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 0($sp)
li $t1, 1
sltu $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 16($sp)
li $t1, 1
xor $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 12($sp)
lw $t1, 20($sp)
and $t0, $t0, $t1
move $v0, $t0
