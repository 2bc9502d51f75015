# whether x has fewer leading zeros than y
sw $a0, 0($sp)
sw $a1, 4($sp)
lw $t0, 4($sp)
nor $t0, $t0, $zero
sw $t0, 8($sp)
lw $t0, 0($sp)
lw $t1, 8($sp)
and $t0, $t0, $t1
sw $t0, 12($sp)
lw $t0, 4($sp)
lw $t1, 12($sp)
sltu $t0, $t0, $t1
move $v0, $t0
