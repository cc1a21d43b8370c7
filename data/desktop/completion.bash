# shellcheck shell=bash
# Completion for gpu-explorer. The names come from the program's own output. Of the line being
# typed, only the command's name is ever passed to it, so nothing here can make a connection.
#
# The helpers share the variables of _gpu_explorer.

_gpu_explorer_ask() {
  LC_ALL=C.UTF-8 LANGUAGE='' "$program" "$@" 2>/dev/null </dev/null
}

_gpu_explorer_commands() {
  _gpu_explorer_ask --help | awk '$1 == "gpu-explorer" && $2 ~ /^[a-z]/ { print $2 }'
}

_gpu_explorer_operations() {
  _gpu_explorer_ask list | sed -n 's/^\([a-z][a-z0-9-]*\): .*/\1/p'
}

# What `list` says of the operations on the line, or of all while none is named.
_gpu_explorer_described() {
  _gpu_explorer_ask list | wanted=,$operation, awk -F : '
    /^[a-z]/ { is_wanted = ENVIRON["wanted"] == ",," || index(ENVIRON["wanted"], "," $1 ",") }
    is_wanted'
}

_gpu_explorer_listed() {
  _gpu_explorer_described | awk -v option="$1" '$1 == option { sub(/=.*/, "=", $2); print $2 }'
}

# The single words of a list such as "Kind: a (default), b or c", after the pattern that leads it.
_gpu_explorer_choices() {
  sed -n "s/^  $1  *//p" | sed 's/.*: //; s/ (default)//; s/,\{0,1\} or /,/; s/, /,/g' |
    tr , '\n' | grep -v ' '
}

# Offers the lines of its input that go on from $typed. Bash replaces only $tail, which is what
# follows the last = or :.
_gpu_explorer_offer() {
  local word start=${current%"$typed"}
  while read -r word; do
    [[ $word == "$typed"* ]] || continue
    word=$start$word
    COMPREPLY+=("${word:${#current}-${#tail}}")
  done
  [[ ${COMPREPLY[0]-} != *[=/] ]] || compopt -o nospace
}

_gpu_explorer_offer_in_list() {
  local typed=${typed##*,}
  _gpu_explorer_offer
}

# Folders, and the files whose extension matches a pattern.
_gpu_explorer_offer_files() {
  local file
  compopt -o filenames
  while IFS= read -r file; do
    [[ ! ${file,,} =~ \.($1)$ && ! -d ${file/#\~\//$HOME/} ]] || COMPREPLY+=("$file")
  done < <(compgen -f -- "$tail")
}

_gpu_explorer_offer_parameter() {
  local name=${typed%%=*}
  if [[ $typed != *=* ]]; then
    _gpu_explorer_offer < <(_gpu_explorer_listed --set)
  elif [[ $name =~ ^[a-z0-9-]+$ ]]; then
    typed=${typed#*=}
    _gpu_explorer_offer_in_list < <(_gpu_explorer_described | grep ': ' |
      _gpu_explorer_choices "--set $name=[^ ]*")
  fi
}

_gpu_explorer_offer_value() {
  case $1 in
    --variant) _gpu_explorer_offer_in_list < <(_gpu_explorer_listed --variant && echo all) ;;
    --hide) _gpu_explorer_offer_in_list < <(_gpu_explorer_listed --variant && echo with-copies) ;;
    --baseline | --like) _gpu_explorer_offer < <(_gpu_explorer_listed --variant) ;;
    --demo) _gpu_explorer_offer < <(_gpu_explorer_listed --demo) ;;
    --as) _gpu_explorer_offer < <(_gpu_explorer_operations) ;;
    --set) _gpu_explorer_offer_parameter ;;
    --type) _gpu_explorer_offer_in_list < <(_gpu_explorer_described | _gpu_explorer_choices Types:) ;;
    --view | --memory | --chart-size)
      _gpu_explorer_offer_in_list < <(_gpu_explorer_choices "$1=[^ ]*" <<<"$help")
      ;;
    --device)
      _gpu_explorer_offer_in_list < <(_gpu_explorer_ask devices --json |
        awk -F '"' '$2 == "id" { print $4 }')
      [[ $typed != *emulator:"$tail" ]] || _gpu_explorer_offer_files json
      ;;
    --host)
      _gpu_explorer_offer < <(printf '%s\n' local ssh:// && awk 'tolower($1) == "host" {
        for (i = 2; i <= NF; i++) if ($i ~ /^[A-Za-z0-9._-]+$/) print "ssh://" $i
      }' ~/.ssh/config 2>/dev/null)
      ;;
    --chart) _gpu_explorer_offer_files 'png|svg|pdf' ;;
    --report) _gpu_explorer_offer_files json ;;
    --csv) _gpu_explorer_offer_files csv ;;
    --save) _gpu_explorer_offer_files "$([[ $command == calibrate ]] && echo json || echo gpux)" ;;
    --input | --output | --arg) [[ $typed != *=* ]] || _gpu_explorer_offer_files '.*' ;;
    --runner) compopt -o default ;;
    --include | -I) compopt -o dirnames ;;
  esac
}

_gpu_explorer_offer_argument() {
  case $command in
    run | inspect)
      _gpu_explorer_offer_in_list < <(_gpu_explorer_operations)
      _gpu_explorer_offer_files 'cuh?|gpux|json|png'
      ;;
    exec) _gpu_explorer_offer_files 'cu|cpp|cc|cxx|c' ;;
    compile)
      _gpu_explorer_offer <<<formula
      _gpu_explorer_offer_files 'cuh?'
      ;;
    lesson)
      _gpu_explorer_offer < <(_gpu_explorer_ask lesson | awk '{ print $2 }')
      _gpu_explorer_offer_files lesson
      ;;
    chart) _gpu_explorer_offer_files 'gpux|json|png' ;;
  esac
}

# Fills `words` up to the cursor, joining again what Bash has cut at each = and :.
_gpu_explorer_read_line() {
  local rest=${COMP_LINE:0:COMP_POINT} word
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    [[ ${#words[@]} -gt 0 && $rest != [[:space:]]* ]] || words+=('')
    rest=${rest#"${rest%%[![:space:]]*}"}
    words[-1]+=${rest:0:${#word}}
    rest=${rest:${#word}}
  done
}

_gpu_explorer() {
  local program=${1/#\~\//$HOME/} tail=$2 words=()
  _gpu_explorer_read_line
  local current=${words[-1]} typed=${words[-1]} command=${words[1]-}
  COMPREPLY=()
  if [[ ${#words[@]} -le 2 ]]; then
    _gpu_explorer_offer < <(_gpu_explorer_commands && printf '%s\n' --help --version)
    _gpu_explorer_offer_files 'cuh?|formula|gpux|json|lesson|png'
    return 0
  fi
  [[ $'\n'$(_gpu_explorer_commands)$'\n' == *$'\n'"$command"$'\n'* ]] || return 0

  local help word option='' argument='' operation=''
  help=$(_gpu_explorer_ask "$command" --help)
  for word in "${words[@]:2:${#words[@]}-3}"; do
    if [[ $word == -- ]]; then
      # The rest belongs to the user's program.
      _gpu_explorer_offer_files '.*'
      return 0
    elif [[ $option ]]; then
      [[ $option != --as ]] || operation=$word
      option=''
    elif [[ $word == --as=* ]]; then
      operation=${word#*=}
    elif [[ $word == -[ID] || ($word == --* && $help == *" $word="*) ]]; then
      option=$word
    elif [[ $word != -* ]]; then
      argument=$word
      [[ $word == *.* ]] || operation=$word
    fi
  done

  if [[ $option ]]; then
    _gpu_explorer_offer_value "$option"
  elif [[ $current == --*=* ]]; then
    typed=${current#*=}
    _gpu_explorer_offer_value "${current%%=*}"
  elif [[ $current == -* ]]; then
    _gpu_explorer_offer < <(sed -n 's/^  \(-[hID], \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
  elif [[ ! $argument || $command == chart || $command == exec ]]; then
    _gpu_explorer_offer_argument
  fi
  return 0
}

complete -F _gpu_explorer gpu-explorer
