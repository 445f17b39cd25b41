#!/usr/bin/env bash
# Usage: includes.sh COMPILER INCLUDE_PATH SEEN UNSEEN...
# Succeeds if the header SEEN can be included, and each header UNSEEN exists and cannot.
set -euo pipefail
compiler=$1 path=$2
all_layers=$(dirname "${path%%:*}")/all

includes() {
  echo "#include \"$1\"" | LC_ALL=C CPATH=$path "$compiler" -std=c++20 -x c++ -M - 2>&1
}

includes "$3" >/dev/null
for header in "${@:4}"; do
  test -f "$all_layers/$header"
  if said=$(includes "$header") || ! grep -q "^<stdin>.*error.*$header" <<<"$said"; then
    echo "$header is found, against the layering" >&2
    exit 1
  fi
done
