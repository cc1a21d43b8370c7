#!/usr/bin/env bash
# The completion, called as Bash calls it.
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh
# shellcheck source=data/desktop/completion.bash
. data/desktop/completion.bash

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
mkdir .ssh folder
touch mine.cu 'two words.gpux' notes.txt old.png folder/lab.json
printf 'Host big *.wild\n  HostName 127.0.0.1\n' >.ssh/config
export HOME=$scratch GPU_EXPLORER_LIBRARY_PATH=''

gpu-explorer() {
  echo "$*" >>"$scratch/.calls"
  "$G_TEST_BUILDDIR/../src/gpu-explorer" "$@"
}

# The builtin works only under Readline.
compopt() { :; }

# Prints what Tab offers at the end of these arguments, which Bash cuts at each = and :.
offered() (
  set +e
  COMP_LINE="gpu-explorer $1"
  COMP_POINT=${#COMP_LINE}
  mapfile -t COMP_WORDS < <(grep -oE '[=:]|[^ =:]+' <<<"$COMP_LINE")
  [[ $COMP_LINE != *' ' ]] || COMP_WORDS+=('')
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  _gpu_explorer gpu-explorer "${COMP_LINE##*[ =:]}"
  printf '%s\n' "${COMPREPLY[@]}" | sort
)

# offers ARGUMENTS WORD...: these, and no others.
offers() {
  diff <(printf '%s\n' "${@:2}" | sort) <(offered "$1")
}

commands_and_options() {
  offers 'l' lesson list
  offers 'list --' --help --json
  offers 'run matmul --chart' --chart --chart-scale --chart-size
  offers 'nonsense --' ''
}

every_operation() {
  diff <(gpu-explorer list --json | grep -oP '^ {6}"name": "\K[^"]+' | sort) <(offered 'run mine.cu --as ')
  offers 'run hadamard,mat' hadamard,matmul
}

values_follow_the_operation() {
  offers 'run transpose --variant pad' padded
  offers 'run matmul --variant pad' ''
  offers 'run mine.cu --as transpose --variant=cpu,pad' cpu,padded
  offers 'run matmul --type ' f32 f64
  offers 'run derivative --set sch' scheme=
  offers 'run derivative --set scheme=' backward central central4 forward
  offers 'run derivative --demo err' error
}

other_values() {
  offers 'run copy --memory ' managed mapped pageable pinned
  offers 'run copy --view b' bars blocks
  offers 'run copy --device emulator:t' t4
  offers 'run copy --host ssh://b' //big
  offered 'lesson ' | grep -Fx "$(gpu-explorer lesson | awk 'NR == 1 { print $2 }')"
}

files_by_their_kind() {
  offers 'chart ' folder old.png 'two words.gpux' .ssh
  offers 'run mi' mine.cu
  offers 'exec -D N=4 mine.cu mi' mine.cu
  offers 'exec mine.cu n' ''
  offers 'exec mine.cu -- n' notes.txt
  offers 'exec mine.cu --report folder/' folder/lab.json
  offers 'run copy --chart n' ''
  offers 'run copy --device emulator:folder/' folder/lab.json
  offers 'calibrate --save folder/' folder/lab.json
  offers 'run copy --input a=n' notes.txt
}

no_host_is_passed_on() {
  : >.calls
  offers 'run copy --host ssh://127.0.0.1:1 --device emulator:t' t4
  grep -qx 'devices --json' .calls
  [ "$(grep -c ssh .calls)" = 0 ]
}

run_cases commands_and_options every_operation values_follow_the_operation other_values \
  files_by_their_kind no_host_is_passed_on
