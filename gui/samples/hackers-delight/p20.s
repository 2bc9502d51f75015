# the next larger number with as many ones as x; a count of zeros stands in for the division
sw $a0, 0($sp)
li $t0, 0
lw $t1, 0($sp)
subu $t0, $t0, $t1
sw $t0, 4($sp)
lw $t0, 0($sp)
lw $t1, 4($sp)
and $t0, $t0, $t1
sw $t0, 8($sp)
lw $t0, 0($sp)
lw $t1, 8($sp)
addu $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 0($sp)
lw $t1, 12($sp)
xor $t0, $t0, $t1
sw $t0, 16($sp)
lw $t0, 16($sp)
li $t1, 2
srlv $t0, $t0, $t1
sw $t0, 20($sp)
lw $t0, 8($sp)
li $t1, 1
subu $t0, $t0, $t1
sw $t0, 24($sp)
lw $t0, 24($sp)
li $t1, 1
srlv $t0, $t0, $t1
sw $t0, 28($sp)
lw $t0, 28($sp)
li $t1, 0x55555555
and $t0, $t0, $t1
sw $t0, 32($sp)
lw $t0, 24($sp)
lw $t1, 32($sp)
subu $t0, $t0, $t1
sw $t0, 36($sp)
lw $t0, 36($sp)
li $t1, 0x33333333
and $t0, $t0, $t1
sw $t0, 40($sp)
lw $t0, 36($sp)
li $t1, 2
srlv $t0, $t0, $t1
sw $t0, 44($sp)
lw $t0, 44($sp)
li $t1, 0x33333333
and $t0, $t0, $t1
sw $t0, 48($sp)
lw $t0, 40($sp)
lw $t1, 48($sp)
addu $t0, $t0, $t1
sw $t0, 52($sp)
lw $t0, 52($sp)
li $t1, 4
srlv $t0, $t0, $t1
sw $t0, 56($sp)
lw $t0, 56($sp)
lw $t1, 52($sp)
addu $t0, $t0, $t1
sw $t0, 60($sp)
lw $t0, 60($sp)
li $t1, 0x0f0f0f0f
and $t0, $t0, $t1
sw $t0, 64($sp)
lw $t0, 64($sp)
li $t1, 0x01010101
mul $t0, $t0, $t1
sw $t0, 68($sp)
lw $t0, 68($sp)
li $t1, 24
srlv $t0, $t0, $t1
sw $t0, 72($sp)
lw $t0, 20($sp)
lw $t1, 72($sp)
srlv $t0, $t0, $t1
sw $t0, 76($sp)
lw $t0, 76($sp)
lw $t1, 12($sp)
or $t0, $t0, $t1
move $v0, $t0
