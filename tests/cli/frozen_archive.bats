#!/usr/bin/env bats
# tests/frozen/archive holds sealed tables. Never replace a file.
#
# org.pub is a kpabe-compact authority with an enum `team` and a restricted bool `pay`. hr.key is for `team = hr`, with `pay`
# granted, and legal.key is for `team = legal`. kpabe-cut.lc is of the authority of tests/frozen/kpabe.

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
