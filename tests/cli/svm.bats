#!/usr/bin/env bats
# Classification, against svm-predict.

load helpers

setup_file() {
  enter_fixtures
  printf '3 1:2 2:3\n3 1:3 2:1\n-8 1:-2 3:1\n-8 2:-3 3:2\n' >train
  svm-train -q -t 2 train model
  latcrypt setup ipfe --model model --max-x 5 -o lab
  latcrypt keygen -q -k lab.key --model model -o svm.key
}

# agrees TRAINING TEST TRAINING_FLAGS SETUP_FLAG... expects svm-predict's labels, for every row.
agrees() {
  local flags
  read -ra flags <<<"$3"
  svm-train -q "${flags[@]}" "$1" model
  svm-predict -q "$2" model expected
  latcrypt setup ipfe --force --model model "${@:4}" -o lab
  latcrypt keygen --force -k lab.key --model model -o svm.key
  latcrypt encrypt -p lab.pub "$2" | latcrypt classify -k svm.key | cmp - expected
}

# LIBSVM's a1a, a1a.t and heart_scale may not be passed on. LATCRYPT_SVM_DATA names a folder that holds them, by its
# absolute path; without it, their tests are skipped.
find_outside_data() {
  outside=${LATCRYPT_SVM_DATA:-}
  [[ $outside ]] || skip "LATCRYPT_SVM_DATA names no folder with $1"
}

@test "the digits get svm-predict's labels" {
  agrees "$DATA/digits/digits" "$DATA/digits/digits.t" '-t 0' --max-x 16
  agrees "$DATA/digits/digits" "$DATA/digits/digits.t" '-t 2 -g 0.001' --max-x 16
}

@test "all of a1a.t gets svm-predict's labels, under each kernel" {
  find_outside_data a1a
  for kernel in 0 1 2 3; do
    agrees "$outside/a1a" "$outside/a1a.t" "-t $kernel" --max-x 1
  done
}

@test "heart_scale gets svm-predict's labels" {
  find_outside_data heart_scale
  for kernel in 0 2; do
    agrees "$outside/heart_scale" "$outside/heart_scale" "-t $kernel" --max-x 1 --step-x 0.000001
  done
}

@test "empty rows, index 0 and features that the model never saw count as in svm-predict" {
  printf '+1\n+1 1:2 2:3\n+1 0:5 1:2 2:3\n+1 1:2 2:3 900:5\n-1 1:-2 3:1\n-1 0:5 1:-2 3:1\n' >rows
  for flags in '-t 0' '-t 2' '-s 2' '-b 1'; do
    agrees train rows "$flags" --max-x 5
  done
}

@test "CSV rows work, but not narrower than the model" {
  prints $'3\n-8' latcrypt classify -k svm.key <(printf '2,3,0\n-2,0,1\n' | latcrypt encrypt -p lab.pub)
  fails 2 'length 2, not 3' latcrypt encrypt -p lab.pub <<<1,2
}

@test "a column that may be a label is left out, or both ends are warned, even with -q" {
  printf '3,2,3,0\n3,-2,0,1\n' >wide
  run -0 latcrypt encrypt -q -p lab.pub -o wide.lc wide
  [[ $output == *'warning: wide: '*'4 columns and the model 3'* ]]
  run -0 latcrypt classify -q -k svm.key wide.lc
  [[ $output == *'warning: wide.lc: '*'4 columns'* ]]

  run -0 latcrypt classify -k svm.key <(latcrypt encrypt -p lab.pub --label-column 1 wide)
  [[ $output == $'3\n-8' ]]
  run -0 latcrypt classify -k svm.key <(echo label,a,b,c | cat - wide | latcrypt encrypt -p lab.pub)
  [[ $output == $'3\n-8' ]]
  run -0 latcrypt classify -k svm.key <(latcrypt encrypt -p lab.pub --label-column 0 wide)
  [[ $output == "$(latcrypt classify -k svm.key wide.lc)" ]]
}

@test "a row that may have been taken for a header is reported, even with -q" {
  printf '1%%,2%%,3%%\n1,0,1\n' >rows
  run -0 latcrypt encrypt -q -p lab.pub -o rows.lc rows
  [[ $output == *'warning: rows: '*'looks like a row'* ]]
  latcrypt setup ipfe --length 3 --max-x 1 --max-y 1 -o plain
  run -0 latcrypt keygen -q -k plain.key --vectors rows -o rows.key
  [[ ${#lines[@]} == 1 && $output == *'looks like a row'* ]]
}

@test "scores, batches and reports" {
  latcrypt encrypt -p lab.pub --output-dir sealed train
  latcrypt classify -k svm.key --output-dir results sealed/train.lc
  cut -d ' ' -f 1 train | diff - results/train.labels
  latcrypt classify -k svm.key --scores sealed/train.lc | jq -se 'map(. > 0) == [true, true, false, false]'
  run -0 latcrypt keygen -k lab.key --model model -o again.key
  [[ $output == *'rank 3 of 3'*norm*'at most'*'warning: '* ]]
  latcrypt inspect --json svm.key | jq -e '.model | .kernel_type == "rbf" and .labels == [3, -8] and .score_error <= 1e-4'
  fails 2 'use classify' latcrypt decrypt -k svm.key sealed/train.lc
}

@test "a data file and a precomputed kernel are refused as models" {
  fails 2 'train: line 1: *data file' latcrypt setup ipfe --model train --max-x 1 -o new
  fails 2 'data file' latcrypt keygen -k lab.key --model train -o new
  printf '1 0:1 1:4 2:1\n-1 0:2 1:1 2:4\n' >gram
  svm-train -q -t 4 gram gram.model
  fails 2 'precomputed kernel' latcrypt setup ipfe --model gram.model --max-x 1 -o new
}

@test "the example pipeline classifies the digits" {
  run -0 "$ROOT/scripts/classify-digits" --no-build
  [[ $output == *'561 of 597'*"all 597 equal svm-predict's"* ]]
}
