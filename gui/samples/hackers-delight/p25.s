# the high word of the unsigned product of x and y
sw $a0, 0($sp)
sw $a1, 4($sp)
lw $t0, 0($sp)
li $t1, 0xffff
and $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 0($sp)
li $t1, 16
srlv $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 4($sp)
li $t1, 0xffff
and $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 4($sp)
li $t1, 16
srlv $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 8($sp)
lw $t1, 16($sp)
mul $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 12($sp)
lw $t1, 16($sp)
mul $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 8($sp)
lw $t1, 20($sp)
mul $t0, $t0, $t1
sw $t0, 32($sp)
lw $t0, 12($sp)
lw $t1, 20($sp)
mul $t0, $t0, $t1
sw $t0, 36($sp)
lw $t0, 24($sp)
li $t1, 16
srlv $t0, $t0, $t1
sw $t0, 40($sp)
lw $t0, 28($sp)
lw $t1, 40($sp)
addu $t0, $t0, $t1
sw $t0, 44($sp)
lw $t0, 44($sp)
li $t1, 0xffff
and $t0, $t0, $t1
sw $t0, 48($sp)
lw $t0, 44($sp)
li $t1, 16
srlv $t0, $t0, $t1
sw $t0, 52($sp)
lw $t0, 32($sp)
lw $t1, 48($sp)
addu $t0, $t0, $t1
sw $t0, 56($sp)
lw $t0, 56($sp)
li $t1, 16
srlv $t0, $t0, $t1
sw $t0, 60($sp)
lw $t0, 60($sp)
lw $t1, 52($sp)
addu $t0, $t0, $t1
sw $t0, 64($sp)
lw $t0, 64($sp)
lw $t1, 36($sp)
addu $t0, $t0, $t1
move $v0, $t0
