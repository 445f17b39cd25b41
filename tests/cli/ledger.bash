# shellcheck shell=bash
# What the suites about ledgers share.

# A kpabe-compact authority `org`; ana.key and bob.key, with the serials 0 and 1; and old.lc, which both open.
make_firm() {
  latcrypt setup kpabe-compact --attributes hr,legal -o org
  latcrypt keygen -k org.key --holder ana --policy 'legal or hr' -o ana.key
  latcrypt keygen -k org.key --holder bob --policy legal -o bob.key
  latcrypt encrypt -p org.pub -A legal -o old.lc <<<old
}

# listed NAME FILTER prints what jq makes of that authority's keys.
listed() {
  latcrypt keys -k "$1.key" --json | jq -c "$2"
}

# shown FILE FILTER does the same for inspect.
shown() {
  latcrypt inspect --json "$1" | jq -c "$2"
}

# opens KEY PUB FLAG... encrypts a new file, and decrypts it.
opens() {
  latcrypt encrypt -p "$2" "${@:3}" -o new.lc <<<new
  latcrypt decrypt -k "$1" new.lc >/dev/null
}
