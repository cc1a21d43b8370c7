#!/usr/bin/env bash
# Runs every kernel of every operation under compute-sanitizer's memcheck and racecheck, in each
# type and number of dimensions, at sizes that straddle the tiles. It needs a GPU.
set -uo pipefail

program=$(dirname "$GPU_EXPLORER_RUNNER")/gpu-explorer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! command -v compute-sanitizer >/dev/null || ! "$program" devices --json | grep -q '"id": *"cuda:'; then
  printf '1..1\nok 1 sanitizer # SKIP It needs a GPU and compute-sanitizer.\n'
  exit 0
fi

# One line of arguments for each run.
"$program" list --json | python3 -c '
import json, sys
sizes = {1: "1,33,1024,4099,32768", 2: "1,31x33,257x129", 3: "1,33x31x65,128x128x16"}
for operation in json.load(sys.stdin)["operations"]:
    kernels = ",".join(each["name"] for each in operation["variants"] if each["kind"] == "kernel")
    names = [each["name"] for each in operation["parameters"]]
    sweeps = {"steps": "19", "factors": "2,3", "stride": "1,3", "offset": "0,1", "channels": "1,3,4",
              "filter": "blur,sharpen,edges", "scheme": "forward,central4"}
    sets = "".join(f" --set {name}={sweeps[name]}" for name in names if name in sweeps)
    most = len(operation["axes"])
    for rank in range(1 if "dims" in names else most, most + 1) if kernels else []:
        dims = f" --set dims={rank}" if "dims" in names else ""
        print(operation["name"], "--variant", kernels, "--size", sizes[rank],
              "--type", ",".join(operation["types"]) + sets + dims)
' >"$work/runs"

sanitize() {
  local tool=$1
  shift
  compute-sanitizer --tool "$tool" --target-processes all --error-exitcode 9 \
    "$program" run "$@" --budget 0.001 --force
}

count=0
for tool in memcheck racecheck; do
  while read -ra arguments; do
    count=$((count + 1))
    {
      sanitize "$tool" "${arguments[@]}" >"$work/$count.log" 2>&1 </dev/null
      echo "$? $tool ${arguments[*]}" >"$work/$count.status"
    } &
    [ $((count % 8)) -ne 0 ] || wait
  done <"$work/runs"
done
wait

echo "1..$count"
failed=0
for number in $(seq "$count"); do
  read -r status name <"$work/$number.status"
  if [ "$status" = 0 ] && grep -Eq 'SUMMARY: 0 (errors|hazards)' "$work/$number.log"; then
    echo "ok $number $name"
  else
    echo "not ok $number $name"
    grep '^=========\|gpu-explorer:\|wrong\|failed' "$work/$number.log" | head -n 20 | sed 's/^/# /'
    failed=1
  fi
done
exit $failed
