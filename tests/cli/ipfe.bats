#!/usr/bin/env bats
# Inner products.

load helpers

setup_file() {
  enter_fixtures
  latcrypt setup ipfe --length 3 --max-x 4 --max-y 16 -o lab
  printf '16,16,16\n1,-2,1\n' >y.csv
  latcrypt keygen -q -k lab.key --vectors y.csv -o y.key
  printf 'a,b,c\n4,4,4\n-4,-4,-4\n1,0,-3\n' >x.csv
  latcrypt encrypt -p lab.pub -o x.lc x.csv
  printf '192,0\n-192,0\n-32,-2\n' >products
}

many_rows() {
  awk -v rows="$1" 'BEGIN { for (i = 0; i < rows; i++) print i % 9 - 4 "," i % 7 - 3 "," i % 2 }'
}

@test "products are exact and signed, on each back end and through armor" {
  latcrypt decrypt -k y.key x.lc | diff - products
  latcrypt encrypt -p lab.pub --backend reference -a <x.csv | latcrypt decrypt -k y.key --backend reference | diff - products
  prints $'-32,-2\n0,0' latcrypt decrypt -k y.key <(printf '+1 1:1 3:-3\n-1\n' | latcrypt encrypt -p lab.pub)
  prints 0,0 latcrypt decrypt -k y.key <(echo 3 | latcrypt encrypt -p lab.pub --format libsvm)
  prints 48,0 latcrypt decrypt -k y.key <(printf '0,1,2\n1,1,1\n' | latcrypt encrypt -p lab.pub --header)
}

@test "steps round to even, and products print as exact decimals" {
  latcrypt setup ipfe --length 2 --max-x 10 --step-x 0.1 --max-y 1 --step-y 0.25 -o fine
  echo 0.25,-1 | latcrypt keygen -k fine.key --vectors - -o fine-y.key
  prints $'-0.35\n12.5\n0' latcrypt decrypt -k fine-y.key <(printf '0.25,0.35\n10,-10\n4,1\n' | latcrypt encrypt -p fine.pub)
}

@test "rows fill blocks, and no rows give no lines" {
  for rows in 0 1 2047 2048 2049 4097; do
    many_rows "$rows" >rows.csv
    latcrypt encrypt -p lab.pub -o rows.lc rows.csv
    latcrypt decrypt -k y.key rows.lc | diff - <(awk -F, '{ print 16 * ($1 + $2 + $3) "," $1 - 2 * $2 + $3 }' rows.csv)
    prints "$rows" jq .rows <(latcrypt inspect --json rows.lc)
  done
}

@test "memory does not grow with the number of rows" {
  for rows in 20000 1000000; do
    many_rows "$rows" | command time -o "encrypt.$rows" -f %M latcrypt encrypt -p lab.pub |
      command time -o "decrypt.$rows" -f %M latcrypt decrypt -k y.key | wc -l | grep -x "$rows"
  done
  for verb in encrypt decrypt; do
    sanitized || (($(<"$verb.1000000") < $(<"$verb.20000") + 4096))
  done
}

@test "a row of length 4,096 works" {
  latcrypt setup ipfe --length 4096 --max-x 1 --max-y 1 -o long
  seq -s ' ' -f '%g:-1' 4096 >row
  latcrypt keygen -k long.key --vectors row -o long-y.key
  prints 4096 latcrypt decrypt -k long-y.key <(latcrypt encrypt -p long.pub row)
}

@test "one row at the paper's medium size is under 60 kB" {
  latcrypt setup ipfe --length 785 --max-x 4 --max-y 16 -o medium
  (($(echo 1 785:4 | latcrypt encrypt -p medium.pub | wc -c) < 60000))
}

@test "a bad row or vector is refused with its place, and nothing is written" {
  fails 2 'row 2, column 3: the value is past the bound 4' latcrypt encrypt -p lab.pub -o out <<<$'1,1,1\n1,1,5'
  fails 2 'row 1, column 2: the value is not a number' latcrypt encrypt -p lab.pub <<<1,nan,1
  fails 2 'row 1, column 3: *length 2, not 3' latcrypt encrypt -p lab.pub <<<1,1
  fails 2 'row 1, column 1: *--step-x' latcrypt encrypt -p lab.pub <<<0.5,1,1
  fails 2 'row 9001, column 1' latcrypt encrypt -p lab.pub -o out <(many_rows 9000 && echo 9,9,9)
  fails 2 'row 1, column 1: *past the bound 16' latcrypt keygen -k lab.key --vectors - -o out <<<-17,0,0
  fails 2 'no vector' latcrypt keygen -k lab.key --vectors /dev/null -o out
  [[ ! -e out ]]
}

@test "wrong requests are refused" {
  fails 2 --length latcrypt setup ipfe -o new
  fails 2 --max-y latcrypt setup ipfe --length 3 --max-x 1 -o new
  fails 2 '--max-x must be a number above 0' latcrypt setup ipfe --length 3 --max-x 0 --max-y 1 -o new
  fails 2 'from 1 to 16384' latcrypt setup ipfe --length 1000000 --max-x 1 --max-y 1 -o new
  fails 2 'no parameters have room' latcrypt setup ipfe --length 3 --max-x 1e12 --max-y 1e12 -o new
  fails 2 --compress latcrypt encrypt -p lab.pub --compress x.csv
  fails 2 'csv or libsvm' latcrypt encrypt -p lab.pub --format json x.csv
  fails 2 'master key' latcrypt decrypt -k lab.key x.lc
  fails 2 "user's key" latcrypt keygen -k y.key --vectors y.csv -o new
  fails 2 'holds no model' latcrypt classify -k y.key x.lc
}

@test "another authority's file, and a damaged one, are refused" {
  latcrypt setup ipfe --length 3 --max-x 4 --max-y 16 -o other
  fails 7 authority latcrypt decrypt -k y.key <(latcrypt encrypt -p other.pub x.csv)
  fails 4 'cut short' latcrypt decrypt -k y.key -o out <(head -c -36 x.lc)
  flip x.lc -100
  fails 4 checksum latcrypt decrypt -k y.key x.lc
  fails 4 checksum latcrypt inspect x.lc
}

@test "errors and warnings name the flag that helps" {
  fails 2 '--max-y is not a whole number, so give --step-y' latcrypt setup ipfe --length 3 --max-x 1 --max-y 0.5 -o new
  fails 2 '--step-x is larger*--max-x' latcrypt setup ipfe --length 3 --max-x 1 --step-x 2 --max-y 1 -o new
  fails 2 'past the bound 16*--max-y' latcrypt keygen -k lab.key --vectors - -o out <<<17,0,0
  fails 2 '--label-column N' latcrypt encrypt -p lab.pub <<<1,1,1,1
  fails 2 'add --header' latcrypt encrypt -p lab.pub <<<$'a,b,2012\n1,1,1'
  fails 2 '--format libsvm' latcrypt encrypt -p lab.pub <<<+1
  run -0 latcrypt encrypt -p lab.pub -o counted.lc <<<$'0,1,2\n1,1,1'
  [[ $output == *'warning: '*'add --header'* ]]
}

@test "keygen and inspect give the rank, with a warning past half the length" {
  run -0 latcrypt keygen -k lab.key --vectors - -o one.key <<<$'1,2,3\n-2,-4,-6'
  [[ $output == *'rank 1 of 3'* && $output != *warning* ]]
  run -0 latcrypt keygen -k lab.key --vectors y.csv -o two.key
  [[ $output == *'rank 2 of 3'*'warning: '*'more than half'* ]]
  latcrypt inspect two.key | grep 'rank 2 of 3'
  latcrypt inspect --json one.key | jq -e '.rank == 1 and .vectors == 2 and .length == 3 and .params.security_bits >= 128'
}

@test "keys may have a passphrase" {
  echo secret >phrase
  latcrypt keygen -k lab.key --vectors y.csv --new-passphrase-file phrase -o locked.key
  latcrypt decrypt -k locked.key --passphrase-file phrase x.lc | diff - products
}

# Every later release must pass this with the same files.
@test "the frozen files open, and work with new ones" {
  cp "$ROOT"/tests/frozen/ipfe/* .
  for backend in cpu reference; do
    prints $'1,-0.5\n-7,2.5' latcrypt decrypt --backend "$backend" -k vectors.key rows.lc
  done
  prints $'3\n-8' latcrypt classify -k rbf.key rows.lc
  prints $'3\n-8' latcrypt classify -k linear.key rows.lc
  latcrypt classify -k rbf.key --scores rows.lc | jq -se '.[1] - (-8.25 | exp) + (-4.75 | exp) + 0.25 | fabs < 1e-12'
  echo 1,1 | latcrypt keygen -k master.key --vectors - -o new.key
  prints $'0.5\n-4.5' latcrypt decrypt -k new.key rows.lc
  prints 3,-1 latcrypt decrypt -k vectors.key <(echo 1,1 | latcrypt encrypt -p lab.pub)
}

@test "the benchmarks check their results" {
  latcrypt bench ipfe --case length=64,x=2,y=2 --runs 1 --json | jq -e '.results | length == 8 and all(.checked)'
}

@test "a bad row near the start is refused, and never taken for a heading" {
  fails 2 'row 1, column 2' latcrypt encrypt -p lab.pub -o x.lc <(printf '1 nan 3\n1 1 1\n')
  fails 2 'row 1, column 1' latcrypt encrypt -p lab.pub -o x.lc <(printf 'None,None,None\n1,1,1\n')
  fails 2 'row 1 (line 2), column 1' latcrypt encrypt -p lab.pub -o x.lc <(printf 'a,b,c\nx,y,z\n1,1,1\n')
  for header in 'a b c\n1 1 1\n' 'a,b,\n1,1,1\n' 'Title,,\n0,1,2\n1,1,1\n'; do
    prints 48,0 latcrypt decrypt -k y.key <(printf '%b' "$header" | latcrypt encrypt -p lab.pub --header)
  done
}

@test "an RBF model whose distances would cancel is refused" {
  printf '%s\n' 'svm_type epsilon_svr' 'kernel_type rbf' 'gamma 0.5' 'nr_class 2' 'total_sv 2' 'rho 0' SV \
    '100 1:20240105 2:0.5' '-100 1:20240108 2:0.3' >dates.model
  fails 2 '' latcrypt setup ipfe --model dates.model --max-x 30000000 --step-x 0.1 -o dates
}
