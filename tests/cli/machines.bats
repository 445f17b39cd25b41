#!/usr/bin/env bats
# Unusual machines give the same results.

load helpers

day=(-A weather=snow -A wind=2.6 -A date=2012-01-01 -A precipitation=0.3 -A temp_max=-1.5)

setup_file() {
  enter_fixtures
  latcrypt setup kpabe --schema "$DATA/weather/schema.json" -o org
  echo 'wind > 2.5 and weather = snow' >policy
  latcrypt policy -p org.pub --policy-file policy -o expected.plan
  latcrypt policy -p org.pub --policy-file policy >expected.text
}

# Runs the job with the given words in place of `latcrypt`. Decryption repeats the encryption exactly, so a file
# that crosses between the two machines opens only if they agree on every bit.
agrees() {
  "$@" policy -p org.pub --policy-file policy | diff - expected.text
  "$@" policy -p org.pub --policy-file policy -o actual.plan
  cmp actual.plan expected.plan
  "$@" keygen -k org.key --policy-file policy -o reader.key
  "$@" encrypt -p org.pub "${day[@]}" policy | latcrypt decrypt -k reader.key | cmp - policy
  latcrypt encrypt -p org.pub "${day[@]}" policy | "$@" eval --plan actual.plan | "$@" decrypt -k reader.key |
    cmp - policy
}

@test "a CPU without AVX2" {
  [[ $(uname -m) == x86_64 ]] || skip 'not an x86 machine'
  command -v qemu-x86_64 || skip 'qemu-user is not installed'
  if sanitized; then skip "qemu cannot map a sanitizer's shadow memory"; fi
  agrees qemu-x86_64 -cpu qemu64 "$(command -v latcrypt)"
}

@test "a chosen instruction set" {
  scalar=(env LATCRYPT_INSTRUCTION_SET=Scalar latcrypt)
  agrees "${scalar[@]}"
  "${scalar[@]}" bench ring --quick --op ntt --json | jq -e '.machine.instruction_set == "scalar"'
  run -5 env LATCRYPT_INSTRUCTION_SET=MMX latcrypt encrypt -p org.pub -o out "${day[@]}" policy
  [[ $output == *'LATCRYPT_INSTRUCTION_SET must be one that this processor has: '*scalar ]]
}

@test "a stack of 512 KiB" {
  agrees prlimit --stack=$((512 * 1024)) latcrypt
  nested="$(printf '(%.0s' {1..300})wind > 2$(printf ')%.0s' {1..300})"
  run prlimit --stack=$((512 * 1024)) latcrypt policy -p org.pub "$nested"
  [[ $status == 0 || $status == 2 ]]
}

@test "a locale with a decimal comma" {
  localedef -i de_DE -f ISO-8859-1 ./de_DE
  german=(env "LOCPATH=$PWD" LC_ALL=de_DE)
  prints , "${german[@]}" locale decimal_point
  agrees "${german[@]}" latcrypt
}
