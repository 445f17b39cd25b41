#!/usr/bin/env bats
# The record that keeps a master key from being extended in two ways.

load helpers

schema() {
  jq -n '{attributes: [{name: "team", type: "enum", values: (["hr", "legal"] + $ARGS.positional), capacity: 8}]}' --args "$@"
}

# extend KEY NAME VALUE...
extend() {
  latcrypt setup "${scheme:-kpabe}" --extend "$1" --schema <(schema "${@:3}") -o "$2"
}

fingerprint() {
  head -1 "$1" | jq -r .fingerprint
}

setup_file() {
  enter_fixtures
  latcrypt setup kpabe --schema <(schema) -o org
  latcrypt setup cpabe --schema <(schema) -o ward
}

@test "a second extension of one master key is refused" {
  for pair in kpabe:org cpabe:ward; do
    scheme=${pair%:*} name=${pair#*:}
    extend "$name.key" "$name-zeta" zeta
    prints "$(fingerprint "$name.pub") $(fingerprint "$name-zeta.pub")" cat "$name.extended"
    fails 2 "$name.key: was already extended*$name.extended*newest master key" extend "$name.key" omega omega
    [[ ! -e omega.key && ! -e omega.pub ]]
  done
}

@test "a chain, a repeated run and a rewrite under the same schema all work, in silence" {
  for values in zeta 'zeta omega'; do
    # shellcheck disable=SC2086
    run -0 extend org.key next $values
    [[ -z $output ]]
    mv org.key old.key
    mv next.key org.key
    rm next.pub
  done
  extend old.key again zeta omega
  cmp again.key org.key
  extend old.key same zeta
  prints 2 wc -l <org.extended
}

@test "a link, a copy, another name and standard input do not get round the record" {
  extend org.key copy
  extend org.key zeta zeta
  mkdir elsewhere
  ln -s ../org.key elsewhere/link.key
  for key in copy.key elsewhere/link.key -; do
    fails 2 'already extended' extend "$key" omega omega <org.key
  done
  mv org.key retired
  fails 2 'already extended' extend retired omega omega
}

@test "of two extensions at once, one is refused" {
  with_faults linkat:delay_enter=200000 latcrypt setup kpabe --extend org.key --schema <(schema zeta) -o zeta 3>&- &
  job=$!
  eventually test -e .latcrypt-lock-.extended -o -e org.extended
  fails 2 'already extended' extend org.key omega omega
  wait $job
}

@test "where no record can be kept, a warning says so" {
  run -0 extend <(cat org.key) zeta zeta
  [[ $output == *'warning: no record'* ]]
  run -0 with_faults linkat:error=EROFS:when=1 latcrypt setup kpabe --extend org.key --schema <(schema zeta) -o again
  [[ $output == *'warning: no record'*Read-only* && -e again.key && ! -e org.extended ]]
}

@test "an extension whose keys were not written leaves no record" {
  fails 1 'No space' with_faults linkat:error=ENOSPC:when=3 latcrypt setup kpabe --extend org.key --schema <(schema zeta) -o zeta
  diff -r "$BATS_FILE_TMPDIR/fixtures" .
}

@test "a record is read after an editor, and a damaged one stops the extension" {
  from=$(fingerprint org.pub) to=$(fingerprint ward.pub)
  printf '\xEF\xBB\xBF%s %s\r\n\r\n' "$from" "$to" >org.extended
  fails 2 'already extended' extend org.key omega omega
  for text in '' "$from" "$from ${to:1}" "${from^^} $to" "$to $to x"; do
    echo "$text" >org.extended
    fails 4 'org.extended: damaged' extend org.key omega omega
  done
  mv org.extended notes.extended
  extend org.key omega omega
}
