#!/usr/bin/env bash
# Boots the firmware given as the argument on an emulated Cortex-M4, decodes its defmt log, and
# exits with the firmware's own status.
set -euo pipefail

need() {
  command -v "$1" >/dev/null || { echo "error: $1 is missing. $2" >&2; exit 127; }
}
need qemu-system-arm "Install QEMU: 'apt install qemu-system-arm' or 'brew install qemu'."
need defmt-print "Install it with 'cargo install --locked defmt-print'."

# With -icount, each instruction takes 2^6 ns of the board's time, so its timers count instructions.
qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none -icount shift=6 \
  -semihosting-config enable=on,target=native -kernel "$1" |
  defmt-print -e "$1" --log-format '{s}'
