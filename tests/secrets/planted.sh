#!/usr/bin/env bash
# Usage: planted.sh VALGRIND_COMMAND...
# Passes if the command fails on each planted leak, and names its kind and place.
set -euo pipefail

memcheck=("$@")

finds() {
  local report
  if report=$("${memcheck[@]}" "[$1]" 2>&1) || [[ $report != *"$2"*"$3"*'All tests passed'* ]]; then
    printf 'The planted %s was not found:\n%s\n' "$1" "$report" >&2
    exit 1
  fi
}

finds branch 'Conditional jump or move depends on uninitialised value' branch_on
finds index 'Use of uninitialised value of size' index_by
