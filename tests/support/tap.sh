# shellcheck shell=bash
# Runs each function named as one case of a TAP test. A case fails at its first failing command.
run_cases() {
  local name number=0 status=0
  echo "1..$#"
  for name in "$@"; do
    number=$((number + 1))
    (
      set -e
      "$name"
    ) >&2
    # shellcheck disable=SC2181 # inside an `if`, the subshell would ignore set -e
    if [ $? = 0 ]; then
      echo "ok $number $name"
    else
      echo "not ok $number $name"
      status=1
    fi
  done
  return $status
}
