#!/usr/bin/env bats
# --output-dir.

load helpers

setup_file() {
  enter_fixtures
  make_office
  mkdir in
  echo one >in/a.txt
  echo two >'in/b c'
  : >in/.empty
}

@test "encrypt appends .lc, eval keeps the name, and decrypt removes it" {
  latcrypt encrypt -p org.pub -A legal --output-dir new/sealed in/* in/.empty
  prints $'.empty.lc\na.txt.lc\nb c.lc' env LC_ALL=C ls -A new/sealed
  latcrypt eval -p org.pub --policy 'legal or hr and urgent' --output-dir small new/sealed/{*,.empty.lc}
  latcrypt decrypt -k ana.key --output-dir opened/ small/{*,.empty.lc}
  diff -r in opened
}

@test "many files are encrypted side by side, each whole, and one that fails stops no other" {
  mkdir many
  for i in {1..16}; do seq "$i" 30000 >"many/$i"; done
  fails 1 'missing' latcrypt encrypt -p org.pub -A legal --threads 4 --output-dir sealed many/* missing
  latcrypt decrypt -k ana.key --output-dir opened sealed/*
  diff -r many opened
  fails 2 'legl' latcrypt encrypt -p org.pub -A legl --threads 4 --output-dir refused many/*
}

@test "colliding names are refused before anything is written" {
  cp memo in/memo
  fails 2 'memo and in/memo*out/memo.lc' latcrypt encrypt -p org.pub --output-dir out in/a.txt memo in/memo
  fails 2 'would both be written to out/memo' latcrypt decrypt -k ana.key --output-dir out memo.lc in/memo
  [[ ! -e out ]]
  fails 2 'same file as the input memo.lc' latcrypt encrypt -p org.pub --output-dir . in/a.txt memo memo.lc
  [[ ! -e a.txt.lc ]]
}

@test "a batch goes on past failures, names each, and exits with the highest code" {
  latcrypt encrypt -p org.pub -A hr -o denied.lc memo
  head -c -1 memo.lc >cut.lc
  run -4 latcrypt decrypt -k ana.key --output-dir out denied.lc cut.lc missing.lc memo.lc
  prints $' denied.lc\n cut.lc\n missing.lc' cut -d : -f 2 <<<"$output"
  prints memo ls -A out
  cmp memo out/memo
}

@test "what is wrong for every input is said once" {
  fails 2 'legl' latcrypt encrypt -p org.pub -A legl --output-dir out in/*
  fails 5 '' latcrypt encrypt -p org.pub --backend cuda --device 200 --output-dir out in/*
  fails 2 'master key' latcrypt decrypt -k org.key --output-dir out memo.lc in/a.txt
}

@test "--output-dir wants named inputs, and no -o" {
  fails 2 'input files' latcrypt encrypt -p org.pub --output-dir out
  fails 2 'standard input' latcrypt encrypt -p org.pub --output-dir out memo -
  fails 2 'do not go together' latcrypt encrypt -p org.pub --output-dir out -o x memo
}
