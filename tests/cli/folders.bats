#!/usr/bin/env bats
# Sealed folders: labels, what each key sees, and restoring. tests/unit/archive has the forged ones.

load helpers

setup_file() {
  enter_fixtures
  echo '{"attributes": [{"name": "dept", "type": "enum", "values": ["all", "hr", "legal", "ops"]},
                        {"name": "secret", "type": "bool"}]}' >schema.json
  latcrypt setup kpabe-compact -q --schema schema.json -o org
  latcrypt keygen -q -k org.key --all --policy 'secret or not secret' -o boss.key
  latcrypt keygen -k org.key --policy 'dept = all and not secret' -o guest.key
  latcrypt keygen -k org.key --policy 'dept = hr' -o hr.key
  latcrypt keygen -k org.key --policy 'dept = ops' -o ops.key

  mkdir -p docs/{hr/layoffs,legal,inbox}
  echo welcome >docs/readme.txt
  echo pay >docs/hr/pay.csv
  echo names >docs/hr/layoffs/plan.txt
  : >docs/hr/blank
  seq 20000 >docs/legal/case.txt
  ln -s ../readme.txt docs/legal/link
  chmod 700 docs/hr
  chmod 600 docs/hr/pay.csv
  chmod 775 docs/readme.txt
  find docs -exec touch -h -d '2020-02-03 04:05:06.789 UTC' {} +
  printf 'path,dept,secret\n.,all,\nhr,hr,\nlegal/,legal,\nhr/layoffs/*,,yes\n' >labels.csv
  latcrypt encrypt -p org.pub --tree docs --labels labels.csv -o docs.lc
}

# facts FOLDER [TIME_FORMAT] prints all that is kept of a tree, but its content.
facts() {
  find "$1" -mindepth 1 -printf "%P %y %m %l ${2:-%T@}\n" | LC_ALL=C sort
}

# seal LABELS [FLAG...] seals docs as new.lc. The labels are a format for printf.
seal() {
  # shellcheck disable=SC2059
  printf "$1" >new.csv
  latcrypt encrypt -p org.pub --tree docs --labels new.csv -o new.lc "${@:2}"
}

# picks PATH prints the files of docs that a row with this path covers.
picks() {
  seal "path,dept\n\"$1\",hr\n" -A dept=all
  latcrypt list -k hr.key new.lc
}

@test "a key that opens everything gets the tree back, as a folder and as a tar stream" {
  (umask 077 && latcrypt decrypt -k boss.key --output-dir deep/out docs.lc)
  diff -r docs deep/out
  diff <(facts docs) <(facts deep/out)
  prints out ls -A deep

  mkdir untarred
  latcrypt decrypt -k boss.key docs.lc | tar -xp -C untarred
  diff -r docs untarred
  diff <(facts docs %Ts) <(facts untarred %Ts)
}

@test "each key sees its own files, and the folders above them" {
  prints $'inbox/\nreadme.txt' latcrypt list -k guest.key docs.lc
  prints $'inbox/\nreadme.txt' tar -t < <(latcrypt decrypt -k guest.key docs.lc)
  prints $'hr/\nhr/blank\nhr/pay.csv' tar -t < <(latcrypt decrypt -k hr.key --where 'not secret' docs.lc)
  prints $'hr/blank\nhr/layoffs/plan.txt\nhr/pay.csv\ninbox/\nreadme.txt' latcrypt list -k hr.key -k guest.key docs.lc
  fails 3 docs.lc latcrypt list -k ops.key docs.lc
  fails 3 docs.lc latcrypt decrypt -k ops.key docs.lc
  fails 3 docs.lc latcrypt decrypt -k ops.key --output-dir out docs.lc
  [[ ! -e out ]]
  run -1 grep -caE 'layoffs|readme|welcome' docs.lc

  # The folder's name is as secret as what it holds, though no row names the folder.
  seal 'path,secret\nhr/layoffs/plan.txt,yes\n' -A dept=all
  latcrypt decrypt -k guest.key new.lc >guest.tar
  grep -qa hr/pay.csv guest.tar
  run -1 grep -a layoffs guest.tar
}

@test "list gives each file's facts as JSON" {
  latcrypt list -k boss.key --json docs.lc >list.json
  prints '{"path":"hr/pay.csv","type":"file","size":4,"mode":"0600","time":"2020-02-03T04:05:06Z","attributes":{"dept":"hr","secret":false}}' \
    jq -c '.[2]' list.json
  prints ../readme.txt jq -r '.[] | select(.type == "link").target' list.json
  prints hr/layoffs/plan.txt latcrypt list -k boss.key --where secret <docs.lc
}

@test "list shows a sealed table, and a sealed folder within a folder, as one file" {
  mkdir store
  cp docs.lc store
  latcrypt encrypt -p org.pub --records <(printf 'dept,secret\nhr,no\nops,no\n') -o store/rows.lc
  prints $'store/docs.lc\nstore/rows.lc' latcrypt list -k hr.key store
  prints store/rows.lc jq -r '.[].path' <(latcrypt list -k ops.key --json store)
  prints '' latcrypt list -k guest.key store/rows.lc
  fails 2 'part of a sealed folder' latcrypt list -k hr.key --only hr store
}

@test "--only takes paths and globs" {
  latcrypt decrypt -k boss.key --only '**/*.txt' --only inbox --output-dir out docs.lc
  prints $'hr\nhr/layoffs\nhr/layoffs/plan.txt\ninbox\nlegal\nlegal/case.txt\nreadme.txt' cut -d ' ' -f 1 <(facts out)
  cmp {docs,out}/legal/case.txt
  prints 700 stat -c %a out/hr
  prints pay tar -xO < <(latcrypt decrypt -k boss.key --only hr/pay.csv docs.lc)
  prints welcome tar -xO < <(latcrypt decrypt -k boss.key --only readme.txt <(cat docs.lc))
  prints hr/pay.csv latcrypt list -k boss.key --only 'hr/*.csv' docs.lc
  fails 2 "nothing that the keys open matches 'hr'" latcrypt decrypt -k guest.key --only hr --output-dir none docs.lc
  [[ ! -e none ]]
}

@test "later rows override the cells that they fill, and -A gives the rest" {
  seal 'path,dept,secret\nhr/pay.csv,legal,yes\nhr,hr,\nhr/layoffs,,yes\n**/plan.txt,ops,\n' -A dept=all
  prints $'hr/blank hr false\nhr/layoffs/plan.txt ops true\nhr/pay.csv hr true\ninbox all false' \
    jq -r '.[:4][] | "\(.path) \(.attributes.dept) \(.attributes.secret)"' <(latcrypt list -k boss.key --json new.lc)
  latcrypt encrypt -p org.pub --tree docs/legal/ -A dept=ops -o new.lc
  prints $'case.txt\nlink' latcrypt list -k ops.key new.lc
}

@test "labels are read as people save them, and paths as people type them" {
  for labels in '\xef\xbb\xbfWho sees what\r\n\r\nDept;PATH\r\nHR;hr/pay.csv\r\n;\r\n' 'path\tdept\nhr/pay.csv\thr' \
    '{"path": "hr/pay.csv", "dept": "hr"}\n'; do
    seal "$labels" -A dept=all
    prints hr/pay.csv latcrypt list -k hr.key new.lc
  done
  for path in ./hr/pay.csv /hr//pay.csv '.\\hr\\pay.csv' 'h?/[o-q]*' '**/*.csv' '*/pay.*'; do
    prints hr/pay.csv picks "$path"
  done
  touch $'docs/caf\xc3\xa9' $'docs/zoe\xcc\x88' docs/{'a[1]',a1,.hidden} 'docs/b\c'
  prints $'caf\xc3\xa9' picks 'cafe\xcc\x81'
  prints $'zoe\xcc\x88' picks 'zo\xc3\xab'
  prints 'a[1]' picks 'a[1]'
  prints 'b\c' picks 'b\\c'
  prints .hidden picks '*den'
}

@test "a slip in the labels stops the run before it writes" {
  fails 2 "new.csv: line 3: nothing in the tree matches 'HR'; did you mean 'hr'?" seal 'path,dept\n.,all\nHR,hr\n'
  fails 2 "paths start below*'hr'" seal 'path,dept\n.,all\ndocs/hr,hr\n'
  fails 2 "matches at every depth" seal 'path,dept\n.,all\n*.csv,hr\n'
  fails 2 "no row gives attributes to 'inbox'" seal 'path,dept\nhr,hr\n'
  fails 2 "'hr/blank': dept has no value" seal 'path,dept,secret\n.,,yes\n'
  fails 2 "line 2: *sales" seal 'path,dept\n.,sales\n'
  fails 2 "did you mean 'secret'" seal 'path,dept,secrte\n.,all,yes\n'
  fails 2 "'geheim' is no attribute, and 'secret' has no column" seal 'path,dept,geheim\n.,all,yes\n'
  fails 2 "line 2: the row needs a cell for 'secret'" seal 'path,dept,secret\n.,all\n'
  fails 2 'column 3 has no name' seal 'path,dept\n.,all,yes\n'
  fails 2 'the row has no path' seal 'path,dept\n,all\n'
  fails 2 "column named 'path'" seal 'file,dept\n.,all\n'
  fails 2 'a quote may be astray' seal 'path,dept\n.,all\n"hr,hr\nlegal",legal\n'
  touch 'docs/*.txt'
  fails 2 'is a name in the tree, and also a glob' seal 'path,dept\n.,all\n*.txt,hr\n'
  rm 'docs/*.txt'
  [[ ! -e new.lc ]]

  run -0 seal 'path,dept\n.,all\n**/*.key,hr\n*.txt,hr\n' --allow-unmatched -q
  [[ $output == *"warning: new.csv: line 3: nothing in the tree matches"*"only at the top of the tree, and not 'hr/layoffs/plan.txt'"* ]]
}

@test "labels that do less than they seem to get a warning" {
  run -0 seal 'path,dept,secret\nhr/pay.csv,hr,yes\n.,all,no\n' -A secret -q
  [[ $output == *'line 2: the row has no effect'* && $output == *'override the given secret'* ]]
  echo pay >docs/hr/PAY2.CSV
  run -0 seal 'path,dept,secret\n.,all,\n**/*.csv,,yes\n' -q
  [[ $output == *'line 3'*'PAY2.CSV'*'letter case counts' && $output != *'no effect'* ]]
}

@test "requests that make no sense are refused" {
  mkdir empty
  latcrypt setup ibe -o mail
  latcrypt encrypt -p org.pub -A dept=hr -o plain.lc labels.csv
  fails 2 'holds nothing to seal' latcrypt encrypt -p org.pub --tree empty -A dept=hr
  fails 2 'is not a folder' latcrypt encrypt -p org.pub --tree labels.csv -A dept=hr
  fails 1 'missing: No such file' latcrypt encrypt -p org.pub --tree missing -A dept=hr
  fails 2 '--labels goes with --tree' latcrypt encrypt -p org.pub --labels labels.csv -A dept=hr labels.csv
  fails 2 'no other input' latcrypt encrypt -p org.pub --tree docs -A dept=hr labels.csv
  fails 2 'do not go together' latcrypt encrypt -p org.pub --tree docs --records labels.csv
  fails 2 'holds a secret key' latcrypt encrypt -p org.pub --tree docs -A dept=hr --force -o org.key
  fails 2 ibe latcrypt encrypt -p mail.pub --tree docs
  fails 2 'plain.lc: *sealed' latcrypt decrypt -k hr.key --only hr plain.lc
  fails 2 'sealed folder' latcrypt decrypt -k hr.key --output-dir out <plain.lc
}

@test "names are kept as bytes, and shown as text" {
  mkdir odd
  long=$(printf 'n%.0s' {1..200})
  mkdir -p "odd/$long/$long"
  touch $'odd/latin\xe9' $'odd/two\nlines' $'odd/\e[2J' odd/{-rf,'sp ace ',日本語} "odd/$long/$long/f"
  ln -s "/$long/"$'\xff' odd/dangling
  latcrypt encrypt -p org.pub --tree odd -A dept=hr -o odd.lc
  latcrypt decrypt -k hr.key --output-dir out odd.lc
  diff <(facts odd) <(facts out)
  mkdir untarred
  latcrypt decrypt -k hr.key odd.lc | tar -xp -C untarred
  diff <(facts odd %Ts) <(facts untarred %Ts)
  prints $'\\x1b[2J\n-rf\ndangling\nlatin\\xe9\n'"$long/$long/f"$'\nsp ace \ntwo\\x0alines\n日本語' latcrypt list -k hr.key odd.lc
  prints 6c6174696ee9 jq -r '.[].path_hex // empty' <(latcrypt list -k hr.key --json odd.lc)
}

@test "special files and the output are left out, and a file that cannot be read ends the run" {
  fails 2 'would be lost' latcrypt encrypt -p org.pub --tree docs --labels labels.csv -o docs/readme.txt
  prints welcome cat docs/readme.txt
  mkfifo docs/inbox/pipe
  cp docs.lc docs/old.lc
  run -0 latcrypt encrypt -p org.pub --tree docs --labels labels.csv -o docs/old.lc
  [[ $output == *'docs/inbox/pipe is a pipe'* && $output == *'docs/old.lc is the output'* ]]
  prints $'inbox/\nreadme.txt' latcrypt list -k guest.key docs/old.lc
  rm docs/old.lc docs/inbox/pipe
  latcrypt encrypt -p org.pub --tree docs --labels labels.csv >docs/shell.lc
  prints $'inbox/\nreadme.txt' latcrypt list -k guest.key docs/shell.lc

  rm docs/shell.lc
  fails 1 'docs/*: cannot be read' with_faults getdents64:error=EIO:when=3 \
    latcrypt encrypt -p org.pub --tree docs --labels labels.csv -o new.lc
  [[ ! -e new.lc ]]
}

@test "setuid and setgid are never set, and read-only folders are restored" {
  chmod 6755 docs/readme.txt
  chmod 3777 docs/inbox
  chmod 555 docs/legal
  latcrypt encrypt -p org.pub --tree docs -A dept=hr -o new.lc
  mkdir there untarred
  latcrypt decrypt -k hr.key new.lc | tar -xp -C untarred
  for out in there fresh; do latcrypt decrypt -k hr.key --output-dir $out new.lc; done
  modes=$(stat -c %a {there,fresh,untarred}/{readme.txt,inbox,legal} | xargs)
  chmod u+w ./*/legal
  [[ $modes == '755 1777 555 755 1777 555 755 1777 555' ]]
}

@test "nothing is replaced without --force, and no link is followed with it" {
  mkdir -p out/legal elsewhere
  echo mine >out/readme.txt
  echo mine >out/legal/own
  fails 2 'out/readme.txt: exists already; --force' latcrypt decrypt -k boss.key --output-dir out docs.lc
  prints $'legal\nreadme.txt' ls -A out
  prints mine cat out/readme.txt

  rm out/readme.txt
  ln -s ../elsewhere out/hr
  ln -s ../elsewhere/new out/readme.txt
  fails 2 'out/hr: exists already' latcrypt decrypt -k boss.key --output-dir out docs.lc
  latcrypt decrypt -k boss.key --output-dir out --force docs.lc
  prints '' ls -A elsewhere
  prints mine cat out/legal/own
  diff -r -x own docs out

  mkdir -p blocked/readme.txt keys
  fails 2 'is a folder, which no file replaces' latcrypt decrypt -k boss.key --output-dir blocked --force docs.lc
  cp boss.key keys/readme.txt
  fails 2 'is an input' latcrypt decrypt -k keys/readme.txt --output-dir keys --force docs.lc
  fails 1 'Not a directory' latcrypt decrypt -k boss.key --output-dir labels.csv docs.lc
}

@test "a failed run leaves the folder as it was" {
  head -c 20M /dev/urandom >docs/legal/large
  latcrypt encrypt -p org.pub --tree docs --labels labels.csv -o large.lc
  latcrypt decrypt -k boss.key large.lc | tar -xO legal/large | cmp - docs/legal/large
  head -c -100 large.lc >cut.lc
  mkdir out
  echo mine >out/readme.txt
  for folder in out new/out; do
    fails 4 cut.lc latcrypt decrypt -k boss.key --output-dir $folder --force cut.lc
    fails 2 'limit of 1048576 bytes' latcrypt decrypt -k boss.key --output-dir $folder --force --max-mb 1 large.lc
    (ulimit -f 1000 && fails 1 'large: File too large' latcrypt decrypt -k boss.key --output-dir $folder --force large.lc)
  done
  fails 4 cut.lc latcrypt list -k guest.key cut.lc
  # The fifth rename is the last, and comes after the old file was moved aside.
  fails 1 'readme.txt: No space' with_faults renameat2:error=ENOSPC:when=5 \
    latcrypt decrypt -k boss.key --output-dir out --force docs.lc

  mkfifo slow
  latcrypt decrypt -k boss.key --output-dir out --force slow &
  reader=$!
  exec {pipe}>slow
  cat cut.lc >&"$pipe"
  eventually compgen -G 'out/.latcrypt-*/new/hr/pay.csv'
  kill -TERM $reader
  wait $reader || [[ $? == 143 ]]
  exec {pipe}>&-

  prints readme.txt ls -A out
  prints mine cat out/readme.txt
  [[ ! -e new ]]
  run -1 compgen -G '.latcrypt-*'
}

@test "a sealed folder goes through pipes, armor, compression and batches" {
  latcrypt encrypt -p org.pub --tree docs --labels labels.csv --compress -a | latcrypt decrypt -k boss.key --output-dir piped
  diff -r docs piped
  latcrypt encrypt -p org.pub -A dept=all -o note.lc labels.csv
  latcrypt encrypt -p org.pub --tree docs/legal -A dept=ops -o other.lc
  latcrypt decrypt -k guest.key --output-dir out --skip-denied note.lc other.lc <(cat docs.lc)
  prints $'inbox\nnote\nreadme.txt' ls -A out
}

@test "no other input is written through a link, or over a file, that a folder has just restored" {
  mkdir trap
  echo safe | tee victim >trap/note
  ln -s "$PWD/victim" trap/memo
  ln -s "$PWD/victim" trap/piped
  latcrypt encrypt -p org.pub --tree trap -A dept=all -o trap.lc
  echo changed | latcrypt encrypt -p org.pub -A dept=all | tee note.lc >memo.lc
  mkfifo piped.lc
  cat memo.lc >piped.lc 3>&- &
  run -2 latcrypt decrypt -k guest.key --output-dir out memo.lc trap.lc note.lc piped.lc
  prints 3 grep -c 'has just been restored' <<<"$output"
  prints $'safe\nsafe' cat victim out/note
}

@test "eval, inspect and reseal take a sealed folder" {
  prints sealed-tree jq -r .kind <(latcrypt inspect --json docs.lc)
  latcrypt eval -p org.pub --policy 'dept = hr' -o part.lc docs.lc
  (($(wc -c <part.lc) < $(wc -c <docs.lc)))
  latcrypt decrypt -k hr.key --output-dir part part.lc
  diff -r docs/hr part/hr

  latcrypt setup kpabe -q --schema schema.json -o next
  latcrypt keygen -k next.key --policy 'dept = hr' -o next-hr.key
  latcrypt reseal -k org.key -p next.pub -o next.lc docs.lc
  diff <(latcrypt decrypt -k hr.key docs.lc) <(latcrypt decrypt -k next-hr.key next.lc)
}

@test "reseal merges the parts of a folder that get the same attributes" {
  latcrypt reseal -k org.key -p org.pub -A dept=ops -o merged.lc docs.lc
  prints 2 jq .envelopes <(latcrypt inspect --json merged.lc)
  latcrypt decrypt -k ops.key --output-dir out merged.lc
  diff -r docs out
  diff <(facts docs) <(facts out)
  fails 3 'only some of its parts' latcrypt reseal -k hr.key -p org.pub -A dept=ops docs.lc
}

@test "other verbs do not load libarchive" {
  LD_DEBUG=files latcrypt --version 2>version.log
  LD_DEBUG=files latcrypt decrypt -k hr.key -o hr.tar docs.lc 2>decrypt.log
  prints decrypt.log grep -l libarchive version.log decrypt.log
}
