# the parity of x
sw $a0, 0($sp)
lw $t0, 0($sp)
li $t1, 1
srlv $t0, $t0, $t1
sw $t0, 4($sp)
lw $t0, 4($sp)
lw $t1, 0($sp)
xor $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 8($sp)
li $t1, 2
srlv $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 8($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 16($sp)
li $t1, 0x11111111
and $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 20($sp)
li $t1, 0x11111111
mul $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 24($sp)
li $t1, 28
srlv $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 28($sp)
li $t1, 1
and $t0, $t0, $t1
move $v0, $t0
