#!/usr/bin/env bats
# The sealed tables and folders of tests/frozen/archive, which tests/frozen/README.md describes.

load helpers

setup() {
  set -o pipefail
  cd "$ROOT/tests/frozen/archive" || return
}

@test "a table with a restricted column opens, on each back end" {
  for backend in cpu reference; do
    latcrypt decrypt --backend "$backend" -k hr.key columns.lc |
      cmp - <(printf '\xef\xbb\xbfname;salary;team\r\nAna;10;hr\r\nCy; 30 ;hr\r\n\r\n')
  done
  latcrypt decrypt -k legal.key columns.lc | cmp - <(printf '\xef\xbb\xbfname;team\r\n\r\n"Bo; jr";legal\r\n')
}

@test "an armored cut of JSON Lines opens, and reports what it lacks" {
  prints '{ "team": "legal" }' latcrypt decrypt -k legal.key objects-cut.lc
  fails 3 'cut for another policy' latcrypt decrypt -k hr.key objects-cut.lc
}

@test "a compressed table opens, one of whose rows spans two stripes" {
  prints $'team,note\nlegal,first\nlegal,last' latcrypt decrypt -k legal.key stripes.lc
  latcrypt decrypt -k hr.key stripes.lc | cmp - <(printf 'team,note\nhr,%s\n' "$(head -c 5000000 /dev/zero | tr '\0' x)")
}

@test "a cut under kpabe opens" {
  latcrypt decrypt -k ../kpabe/user.key kpabe-cut.lc | cmp - <(printf 'memo,team,urgent\nlease,legal,no\nwill,legal,no')
}

@test "a folder opens, with its modes and times" {
  prints $'shared/case\nshared/link' latcrypt list -k legal.key folder.lc
  latcrypt decrypt -k legal.key -k hr.key --output-dir "$BATS_TEST_TMPDIR/out" folder.lc
  cd "$BATS_TEST_TMPDIR/out"
  prints $'Settle.\n4200' cat shared/link shared/pay
  find . -mindepth 1 -printf '%P %y %m %T@\n' | LC_ALL=C sort | cmp - <(printf '%s 1580702706.7890000000\n' \
    $'caf\xe9 f 644' 'inbox d 700' 'shared d 755' 'shared/case f 644' 'shared/link l 777' 'shared/pay f 600')
}
