# shellcheck shell=bash
# What the suites share. Run one with `bats tests/cli/NAME.bats`, after a build.
#
# A suite's setup_file makes its fixtures in the folder that enter_fixtures moves to. Each test then starts in a
# copy of that folder.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export DATA=$ROOT/tests/data
PATH=${LATCRYPT_BUILD:-$ROOT/build}:$PATH

# A sanitizer's own memory is in every measurement, and fits under no cap. SANITIZER asks for only that one.
sanitized() {
  grep -q "^LATCRYPT_SANITIZE:STRING=${SANITIZER:-.}" "${LATCRYPT_BUILD:-$ROOT/build}/CMakeCache.txt"
}

enter_fixtures() {
  mkdir -p "$BATS_FILE_TMPDIR/fixtures"
  cd "$BATS_FILE_TMPDIR/fixtures" || return
}

setup() {
  set -o pipefail
  enter_fixtures
  cp -a . "$BATS_TEST_TMPDIR/work"
  cd "$BATS_TEST_TMPDIR/work" || return
}

# An authority `org` over three bools; ana.key, for 'legal or hr and urgent'; and memo.lc, which it opens.
make_office() {
  latcrypt setup kpabe --attributes hr,legal,urgent -o org
  latcrypt keygen -k org.key --policy 'legal or hr and urgent' -o ana.key
  echo 'Sign by Friday.' >memo
  latcrypt encrypt -p org.pub -A legal -o memo.lc memo
}

# fails CODE PATTERN COMMAND... expects that exit code, nothing on standard output, and one line on standard
# error, in which the glob PATTERN occurs.
fails() {
  local code=0 out=$BATS_TEST_TMPDIR/out error=$BATS_TEST_TMPDIR/error
  "${@:3}" >"$out" 2>"$error" || code=$?
  if [[ $code != "$1" || -s $out || $(wc -l <"$error") != 1 || $(<"$error") != latcrypt:\ *$2* ]]; then
    echo "${*:3}: wanted exit $1 and '$2', but got exit $code, $(wc -c <"$out") bytes of output, and:"
    cat "$error"
    return 1
  fi
}

# prints TEXT COMMAND... expects success, and that text on standard output.
prints() {
  local actual
  actual=$("${@:2}")
  diff <(echo "$1") <(echo "$actual")
}

# flip FILE OFFSET changes one bit. A negative offset counts from the end.
flip() {
  local offset=$2 byte
  ((offset >= 0)) || offset=$(($(wc -c <"$1") + offset))
  byte=$(od -An -tu1 -j "$offset" -N 1 "$1")
  printf '%b' "\\$(printf %03o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$offset" conv=notrunc status=none
}

# on_terminal SHELL_COMMAND runs it on a pseudo-terminal, whose keyboard is our standard input and whose screen
# is our standard output.
on_terminal() {
  SHELL=$BASH script --quiet --return --flush --command "$1" /dev/null
}

# with_faults 'FAULT...' COMMAND... runs it with strace's injections, such as link:error=EPERM.
with_faults() {
  local fault flags=()
  for fault in $1; do flags+=(-e "inject=$fault"); done
  # LeakSanitizer does not work under a tracer.
  ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 strace -o /dev/null "${flags[@]}" "${@:2}"
}

# eventually COMMAND... repeats it until it succeeds, for up to 30 seconds.
eventually() {
  local try
  for ((try = 0; try < 600; try++)); do
    "$@" && return
    sleep 0.05
  done
  return 1
}

# run_example NAME runs the script on standard input, in a new folder of that name.
run_example() {
  mkdir -p "$1"
  # shellcheck disable=SC2016
  sed -E 's/^(.*[^ ]) +# exits ([0-9])$/code=0; \1 || code=$?; test "$code" = \2/' >"$1.sh"
  echo "--- $1"
  (cd "$1" && bash -euxo pipefail "../$1.sh" </dev/null)
}

verbs() {
  latcrypt --help | sed -n '/^Verbs:$/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

examples_in_help() {
  latcrypt "$@" --help | sed '1,/^Examples:$/d; s/^  //'
}

flags_of() {
  latcrypt "$1" --help | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p'
}

# blocks LANGUAGE PAGE prints what the page fences as that language.
blocks() {
  awk -v fence="\`\`\`$1" '/^```/ { inside = ($0 == fence); next } inside' "$2"
}
