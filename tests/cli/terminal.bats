#!/usr/bin/env bats
# What a terminal is shown.

load helpers

setup_file() {
  enter_fixtures
  make_office
}

# shown_for TEXT decrypts the text, in which printf's escapes stand, to a terminal.
shown_for() {
  printf '%b' "$1" | latcrypt encrypt -p org.pub -A legal -o text.lc
  on_terminal 'stty -opost; latcrypt decrypt -k ana.key text.lc' </dev/null
}

@test "binary files are refused, and armor is not" {
  for verb in 'encrypt -p org.pub memo' 'keygen -k org.key --policy hr' 'eval -p org.pub --policy legal memo.lc'; do
    run -2 on_terminal "latcrypt $verb" </dev/null
    [[ ${#lines[@]} == 1 && $output == *terminal*-a* ]]
    run -0 on_terminal "latcrypt $verb -a" </dev/null
    [[ $output == *-----BEGIN* ]]
  done
}

@test "plaintext is shown without its control characters, unless it is binary" {
  prints $'Zürich\t\\x1b[2J\\x0d\\xc2\\x9b\nend\\x0d' shown_for 'Zürich\t\e[2J\r\xC2\x9B\r\nend\r'
  run -2 shown_for 'a\0b'
  [[ $output == 'latcrypt: '*'binary output'* ]]
}

@test "a control character that straddles two chunks is escaped too" {
  run -0 shown_for "$(printf '%65535s' '')\\xC2\\x9B"
  [[ $output == *' \xc2\x9b' ]]
}

@test "bytes that are not UTF-8, line separators and overrides are escaped, in plaintext and in names" {
  hostile='a\x9bb\xe2\x80\xaec\xe2\x80\xa8d\xe2\x81\xa6e\xe0\x9b'
  prints "$hostile" shown_for "$hostile"
  run -1 latcrypt inspect "$(printf '%b' "$hostile")"
  [[ $output == "latcrypt: $hostile: No such file"* ]]
}

@test "a character of any length may straddle two chunks" {
  for blanks in 65533 65534 65535; do
    run -0 shown_for "$(printf "%${blanks}s" '')😛\\xe2\\x80\\xae"
    [[ $output == *' 😛\xe2\x80\xae' ]]
  done
}

@test "progress shows after a second, on a terminal only, and is erased" {
  slow='(head -c 3000000 /dev/zero; sleep 1.2; echo) | latcrypt encrypt -p org.pub -o slow.lc'
  run -0 on_terminal "$slow" </dev/null
  [[ $output == *'encrypting 3 MB'*$'\r\e[K' ]]
  run -0 on_terminal "$slow -q; $slow 2>&1 | cat" </dev/null
  [[ -z $output ]]
}
