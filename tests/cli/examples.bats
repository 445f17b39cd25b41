#!/usr/bin/env bats
# Every example that users may copy is run, so new verbs and new pages need no new test.
#
# Help: all that follows "Examples:" runs as one script in an empty folder.
# Pages (README.md and docs/*.md): the blocks fenced as `sh` run in order, as one script for each page, in a folder
# that holds only links to the checkout's build/ and tests/. latcrypt is on the PATH.
# Fence a block as `shell` if it is not to run: one that builds, takes long, or needs a GPU or a server.
# The pages for C and C++, and all C++ blocks, need an installation, so install.bats runs those.
#
# Each command must succeed. A line that ends in "# exits N" must exit with that code.

load helpers

@test "the examples in every help run as printed" {
  [[ $(verbs) == *setup*decrypt* ]]
  examples_in_help | run_example overview
  for verb in $(verbs); do
    examples_in_help "$verb" | run_example "$verb"
    grep -q "latcrypt $verb" "$verb.sh"
  done
}

@test "the examples on every page run as printed" {
  for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
    name=$(basename "$page" .md)
    [[ $name != library && $name != c ]] || continue
    mkdir "$name"
    ln -s "$ROOT/tests" "$name/tests"
    ln -s "$(dirname "$(command -v latcrypt)")" "$name/build"
    blocks sh "$page" | run_example "$name"
  done
  grep -q 'latcrypt decrypt' README.sh
}

@test "an example that goes wrong is caught" {
  run_example right <<<'latcrypt inspect missing  # exits 1'
  run ! run_example failing <<<$'latcrypt inspect missing\ntrue'
  run ! run_example other_code <<<'latcrypt inspect missing  # exits 3'
  run ! run_example no_failure <<<'latcrypt --version  # exits 3'
}

# documented_flags VERB prints the flags that start a row of the reference: under a heading that names the verb, or among
# the shared flags, where the row names it.
documented_flags() {
  sed 's/\\|//g' "$ROOT/docs/commands.md" | awk -F '|' -v verb=" $1(,| |$)" '
    /^#/ { heading = $0 }
    heading == "## Shared flags" ? $3 == " all " || $3 ~ verb : heading ~ "^###.*" verb { print $2 }' |
    grep -oE -e '--[a-z-]+`|--[a-z-]+ [A-Za-z]' | grep -oE -e '--[a-z-]+'
}

@test "the reference gives each verb exactly its flags" {
  for verb in $(verbs); do
    echo "$verb"
    diff <(flags_of "$verb" | sort) <(documented_flags "$verb" | sort)
  done
}

@test "the demonstration shows who reads what" {
  run -0 "$ROOT/scripts/demo" --no-build
  grep -E '^  ana reads 209 of 3376 rows' <<<"$output"
  grep -E '^  bo reads 327 of 3376 rows' <<<"$output"
  grep -E '^  cy reads 4 of 3376 rows' <<<"$output"
  grep -E '^  bo reads nothing.*revoked' <<<"$output"
}
