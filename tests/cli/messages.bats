#!/usr/bin/env bats
# What error messages must say, and what they must never repeat.

load helpers

setup_file() {
  enter_fixtures
  make_office
  latcrypt setup gpv -a -o me
  echo 'correct horse' >phrase
  latcrypt keygen -k org.key --policy legal --new-passphrase-file phrase -o locked.key
}

# hides SECRET COMMAND... expects a failure, with short messages that do not hold the secret.
hides() {
  run ! "${@:2}"
  if [[ $output == *"$1"* ]] || ((${#output} > 500)); then
    echo "${*:2:4} repeats its argument: ${output:0:600}"
    return 1
  fi
}

@test "a key in place of its file's name is refused, and not printed" {
  key=$(<me.key)
  fails 2 '-k takes a file name' latcrypt sign -k "$key" memo
  fails 2 '-k takes a file name' latcrypt sign "--key=$key" memo
  fails 2 '-k takes a file name' latcrypt sign "-k$key" memo
  fails 2 '-k takes a file name' latcrypt sign -k "$(base64 -w0 me.key)" memo
  fails 2 '-k takes a file name' latcrypt keygen -k "$(tr -d '\0' <org.key)" --policy hr
  # shellcheck disable=SC2086
  fails 2 '-k takes a file name' latcrypt sign -k $key memo
  fails 2 '--tls-key takes a file name' latcrypt publish -p nowhere --tls-key "$(openssl genpkey -algorithm ed25519)"
  fails 2 "give the file's name" latcrypt inspect "$key"
  secret=$(tail -3 me.key | head -1)
  hides "$secret" latcrypt "$key"
  hides "$secret" latcrypt help "$key"
  hides "$secret" latcrypt encrypt -p org.pub -A "$key" memo
}

@test "no message repeats a long or many-lined argument" {
  for text in $'first\nSECRET' "$(printf 'x%.0s' {1..300})SECRET"; do
    for words in '' setup 'setup kpabe -o new --schema' 'inspect -v' 'inspect memo' 'inspect --threads' \
      'inspect --backend' 'decrypt -k ana.key memo.lc' 'encrypt -p org.pub --output-dir out memo' \
      'keygen -k org.key --policy-file' 'search -k ana.key --since' 'bench'; do
      # shellcheck disable=SC2086
      hides SECRET latcrypt $words "$text"
    done
    hides SECRET latcrypt inspect "--$text"
    hides SECRET latcrypt inspect "--backend=$text"
    hides SECRET latcrypt inspect "-p$text"
  done
  fails 1 '--schema takes a file name' latcrypt setup kpabe --schema "$(<"$DATA/weather/schema.json")" -o new
}

@test "a file with such a name still works, and is named" {
  deep=$(printf 'folder/%.0s' {1..40})
  mkdir -p "$deep"
  latcrypt decrypt -k ana.key -o $'two\nlines' memo.lc
  fails 2 'two\\x0alines: not a latcrypt file' latcrypt inspect $'two\nlines'
  fails 1 "${deep}missing: No such file" latcrypt inspect "${deep}missing"
}

@test "no message repeats a passphrase or a login that stands in the wrong place" {
  hides horse latcrypt decrypt -v -k locked.key --passphrase-file 'correct horse' memo.lc
  hides horse latcrypt setup gpv --new-passphrase-file 'correct horse' -o new
  hides horse latcrypt setup gpv --passphrase=horse -o new
  hides horse latcrypt search -k ana.key nats://ana:a,horse@127.0.0.1:1
  fails 1 '--passphrase-file takes a file name*No such file' latcrypt decrypt -k locked.key --passphrase-file none memo.lc
}

@test "a failure of OpenSSL comes with its reason" {
  printf '%s\n' 'openssl_conf = init' '[init]' 'alg_section = algorithms' '[algorithms]' \
    'default_properties = provider=absent' >openssl.cnf
  OPENSSL_CONF=openssl.cnf fails 1 'OpenSSL failed: unsupported*' latcrypt setup gpv --new-passphrase-file <(echo phrase) -o new
}

@test "a batch tells an input's fault from the key's, whatever their names" {
  # The message about this key starts with the input's name and a colon.
  cp org.key 'memo.lc: master'
  cp memo.lc second.lc
  fails 2 'master key' latcrypt decrypt -k 'memo.lc: master' --output-dir out memo.lc second.lc
}
