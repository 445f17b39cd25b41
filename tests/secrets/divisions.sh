#!/usr/bin/env bash
# Usage: divisions.sh OBJDUMP PROGRAM
# A division takes a time that depends on its operands, and memcheck does not report it. So no kernel may have one,
# on any instruction set. The transforms are excepted, which divide their degree by a stride.
set -euo pipefail

"$1" --disassemble --demangle --no-show-raw-insn "$2" | awk '
  /^[0-9a-f]+ </ {
    name = $0
    kernel = name ~ /[< ]latcrypt::(cpu::N_|reference::|samplers::|Rounder::operator|Ring::lift|same_bytes|within_width)/
    kernels += kernel
  }
  $2 ~ /^(i?div[bwlq]?|v?(div|sqrt)[ps][sd])$/ || /call.*<__u?(div|mod)/ {
    divisions++
    if (kernel && name !~ /[< ]latcrypt::cpu::N_[A-Z0-9]+::(forward<|inverse\()/) {
      print name $0
      found++
    }
  }
  END {
    if (!kernels || !divisions) print "The disassembly was not understood."
    exit found || !kernels || !divisions
  }'
