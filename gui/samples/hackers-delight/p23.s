# the number of ones in x
sw $a0, 0($sp)
lw $t0, 0($sp)
li $t1, 1
srlv $t0, $t0, $t1
sw $t0, 4($sp)
lw $t0, 4($sp)
li $t1, 0x55555555
and $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 0($sp)
lw $t1, 8($sp)
subu $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 12($sp)
li $t1, 0x33333333
and $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 12($sp)
li $t1, 2
srlv $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 20($sp)
li $t1, 0x33333333
and $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 16($sp)
lw $t1, 24($sp)
addu $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 28($sp)
li $t1, 4
srlv $t0, $t0, $t1
sw $t0, 32($sp)
lw $t0, 32($sp)
lw $t1, 28($sp)
addu $t0, $t0, $t1
sw $t0, 36($sp)
lw $t0, 36($sp)
li $t1, 0x0f0f0f0f
and $t0, $t0, $t1
sw $t0, 40($sp)
lw $t0, 40($sp)
li $t1, 8
srlv $t0, $t0, $t1
sw $t0, 44($sp)
lw $t0, 40($sp)
lw $t1, 44($sp)
addu $t0, $t0, $t1
sw $t0, 48($sp)
lw $t0, 48($sp)
li $t1, 16
srlv $t0, $t0, $t1
sw $t0, 52($sp)
lw $t0, 48($sp)
lw $t1, 52($sp)
addu $t0, $t0, $t1
sw $t0, 56($sp)
lw $t0, 56($sp)
li $t1, 63
and $t0, $t0, $t1
move $v0, $t0
