#!/usr/bin/env bats
# The policies of the real tables, whose expected rows come from ordinary comparisons.

load helpers

setup_file() {
  enter_fixtures
  latcrypt setup kpabe --schema "$DATA/weather/schema.json" -o weather
  latcrypt setup kpabe --schema "$DATA/airports/schema.json" -o airports
  cp "$DATA/weather/seattle-weather.csv" weather.csv
  cp "$DATA/airports/airports.csv" airports.csv
}

encrypt_weather() {
  local date rain high wind weather
  IFS=, read -r date rain high _ wind weather <"$1"
  latcrypt encrypt -p weather.pub -A "date=$date" -A "precipitation=$rain" -A "temp_max=$high" \
    -A "wind=$wind" -A "weather=$weather" -o "$1.lc" "$1"
}

# Earlier fields may hold quoted commas, so these count from the end.
encrypt_airports() {
  latcrypt encrypt -p airports.pub -A "state=$(awk -F , '{ print $(NF - 3) }' "$1")" \
    -A "country=$(awk -F , '{ print $(NF - 2) }' "$1")" -o "$1.lc" "$1"
}

policies_of() {
  tail -n +2 "$DATA/$1/policies.tsv"
}

check_dry_runs() {
  local policy count first
  while IFS=$'\t' read -r policy count first; do
    echo "$policy"
    latcrypt policy -p "$1.pub" "$policy" --records "$1.csv" >admitted
    prints $((count + 1)) wc -l <admitted
    prints "$(sed -n "1p; $((first + 1))p" "$1.csv")" head -2 admitted
    run -1 grep -vxFf "$1.csv" admitted
  done < <(policies_of "$1")
  [[ -s admitted ]]
}

# keep_admitted FOLDER copies there those of rows/ that the dry run admitted.
keep_admitted() {
  mkdir "$1"
  grep -lxFf admitted rows/*[0-9] | xargs cp -t "$1"
}

# The sample is each policy's first row and the row before it, so every key meets rows of both kinds.
check_real_keys() {
  local policy row
  mkdir rows
  for row in $(policies_of "$1" | awk -F '\t' '{ print $3; if ($3 > 1) print $3 - 1 }' | sort -u); do
    sed -n "$((row + 1))p" "$1.csv" >"rows/$row"
    "encrypt_$1" "rows/$row"
  done
  while IFS=$'\t' read -r policy _; do
    echo "$policy"
    rm -rf expected before small after
    latcrypt policy -p "$1.pub" "$policy" --records "$1.csv" >admitted
    keep_admitted expected
    latcrypt keygen -k "$1.key" --policy "$policy" --force -o reader.key
    run -3 latcrypt decrypt -k reader.key --output-dir before rows/*.lc
    diff -r expected before
    run -3 latcrypt eval -p "$1.pub" --policy "$policy" --output-dir small rows/*.lc
    latcrypt decrypt -k reader.key --output-dir after small/*
    diff -r expected after
  done < <(policies_of "$1")
  [[ -d after ]]
}

@test "weather: a dry run admits the stated rows" {
  check_dry_runs weather
}

@test "airports: a dry run admits the stated rows" {
  check_dry_runs airports
}

@test "weather: a key opens just the admitted rows, before and after eval" {
  check_real_keys weather
}

@test "airports: a key opens just the admitted rows, before and after eval" {
  check_real_keys airports
}

@test "a table comes from standard input, and its rows go to -o" {
  latcrypt policy -p weather.pub 'weather = snow' --records - -o snow.csv <weather.csv
  prints 24 wc -l <snow.csv
  fails 2 'same file' latcrypt policy -p weather.pub 'weather = snow' --records snow.csv -o snow.csv
}

@test "a default that stands in for a whole column is reported" {
  echo '{"attributes": [{"name": "hr", "type": "bool"}, {"name": "top_secret", "type": "bool", "default": false}]}' >s.json
  latcrypt setup kpabe --schema s.json -o org
  run -0 latcrypt policy -q -p org.pub hr --records - <<<$'hr,secret\n1,1'
  [[ $output == *'warning: '*"no column for 'top_secret'"* ]]
  fails 2 "did you mean 'Top Secret'" latcrypt policy -p org.pub hr --records - <<<$'hr,Top Secret\n1,1'
  run -0 latcrypt policy -p org.pub hr --records - <<<$'hr,_top_secret,top_secret.\n1,1,1'
  [[ $output == *'warning: '*"no column for 'top_secret'"* ]]
}

@test "a no-break space in a column's name is a space" {
  echo '{"attributes": [{"name": "top secret", "type": "bool"}]}' >s.json
  latcrypt setup kpabe --schema s.json -o org
  prints $'top\xC2\xA0secret\nyes' latcrypt policy -p org.pub '"top secret"' --records - <<<$'top\xC2\xA0secret\nno\nyes'
}

@test "a passphrase file counts byte for byte, and says so where that surprises" {
  printf 'horse \r\n' >spaced
  run -0 latcrypt setup gpv --new-passphrase-file spaced -o me
  [[ $output == *'warning: spaced: the blanks'* ]]
  fails 6 'wrong passphrase*its spaces*UTF-8' latcrypt sign -k me.key --passphrase-file <(echo horse) spaced
  run -2 setsid -w latcrypt sign -k me.key spaced -o sig </dev/null
  [[ $output == 'latcrypt: me.key: needs a passphrase'* ]]
  printf '\xFF\xFEh\0\r\0\n\0' >utf16
  run -0 latcrypt setup gpv --new-passphrase-file utf16 -o you
  [[ $output == *'warning: utf16: this is not UTF-8'* ]]
}

@test "a point that may group thousands is warned of, wherever it is typed" {
  echo '{"attributes": [{"name": "pay", "type": "number", "min": 0, "max": 200000}]}' >s.json
  latcrypt setup kpabe --schema s.json -o org
  latcrypt setup cpabe --schema s.json -o roles
  warns() {
    run -0 latcrypt "$@"
    [[ $output == *'warning: '*'write 95000'* ]]
  }
  warns keygen -k org.key --policy 'pay > 95.000' -o rich.key
  warns keygen -k roles.key -A pay=95.000 -o role.key
  warns encrypt -p org.pub -A pay=95.000 -o s.lc s.json
  warns policy -p org.pub 'pay > 95.000'
  warns policy -q -p org.pub 'pay > 1' --records - <<<$'name\tpay\nAna\t95.000'
}

@test "a stray quote hands no row to another reader, unless --quoted-lines says that it is meant" {
  echo '{"attributes": [{"name": "dept", "type": "enum", "values": ["hr", "legal"]}]}' >dept.json
  latcrypt setup kpabe --schema dept.json -o dept
  printf 'id,site,dept\n2,",hr\n3,",legal\n' >stray.csv
  fails 2 'stray.csv: line 2*--quoted-lines' latcrypt policy -p dept.pub 'dept = legal' --records stray.csv
  latcrypt policy -p dept.pub 'dept = legal' --records stray.csv --quoted-lines | cmp - stray.csv
}
