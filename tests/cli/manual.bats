#!/usr/bin/env bats
# The man page and the completions. The shells are real ones, on a terminal, and Tab is typed into them.

load helpers

setup_file() {
  enter_fixtures
  mkdir functions sealed
  touch 'my org.pub' ana.key seal.lc
  latcrypt --generate bash >latcrypt.bash
  latcrypt --generate=zsh >functions/_latcrypt
}

# In both shells `latcrypt` only records its arguments, and Ctrl-O inserts all that is offered.
RECORDER='latcrypt() { (IFS="|"; echo "$*") >>typed; }'

type_into_bash() {
  printf '%s\n' 'source latcrypt.bash' "bind '\"\\C-o\": insert-completions'" "$RECORDER" >rc
  printf '%b\n' "$@" exit | INPUTRC=/dev/null HISTFILE='' on_terminal 'bash --rcfile rc -i' >screen
}

type_into_zsh() {
  cat >.zshrc <<END
fpath=("$PWD/functions" \$fpath)
autoload -U compinit && compinit -u -D
bindkey -e
zle -C all complete-word _generic && bindkey '^O' all
zstyle ':completion:all:*' completer _all_matches _complete
zstyle ':completion:all:*' insert true
$RECORDER
END
  printf '%b\n' "$@" exit | ZDOTDIR=$PWD on_terminal 'zsh -d -i' >screen
}

completes_words_and_paths() {
  "type_into_$1" 'latcrypt enc\t--pub\tmy\t--output-d\tsea\t' 'latcrypt setup pre-b\t--params c\t' \
    'latcrypt decrypt --backend=r\t-k an\tseal.\t' 'latcrypt bench pub\t' 'latcrypt bench --compare an\t' \
    'latcrypt --gen\tz\t' 'latcrypt keygen --policy an\t' 'latcrypt decrypt --compr\t'
  diff - <(sed 's,/$,,; y/=/|/' typed) <<'END'
encrypt|--public-key|my org.pub|--output-dir|sealed
setup|pre-bv|--params|compact
decrypt|--backend|reference|-k|ana.key|seal.lc
bench|pubsub
bench|--compare|ana.key
--generate|zsh
keygen|--policy|an
decrypt|--compr
END
}

offers_every_verb_and_flag() {
  local verb lines=('latcrypt \x0f')
  for verb in $(verbs); do lines+=("latcrypt $verb --\\x0f"); done
  "type_into_$1" "${lines[@]}"
  diff <(verbs | sort) <(head -1 typed | tr '|' '\n' | sort)
  for verb in $(verbs); do
    diff <(flags_of "$verb" | sort) <(grep "^$verb|--" typed | tr '|' '\n' | sed 1d | sort)
  done
}

@test "bash completes words and paths" {
  completes_words_and_paths bash
}

@test "zsh completes words and paths" {
  completes_words_and_paths zsh
}

@test "bash offers every verb, and exactly its flags" {
  offers_every_verb_and_flag bash
}

@test "zsh offers every verb, and exactly its flags" {
  offers_every_verb_and_flag zsh
}

@test "the man page renders without a warning, and keeps every flag and example as it is typed" {
  latcrypt --generate man | groff -man -ww -Tutf8 -P-cbou -rLL=200n >page 2>warnings
  [[ ! -s warnings ]]
  for verb in $(verbs); do
    sed -n "/^OPTIONS/,/^VERBS/p; /^   latcrypt $verb /,/^ *Examples:/p" page >section
    for flag in $(flags_of "$verb"); do grep -qE -e "^ +(-., )?$flag( |$)" section; done
    run -1 grep -vxFf <(sed 's/^ *//' page) <(examples_in_help "$verb")
  done
}

@test "--generate refuses anything else" {
  fails 2 'man, bash or zsh' latcrypt --generate fish
  fails 2 'man, bash or zsh' latcrypt --generate
}
