#!/usr/bin/env bash
# Runs every kernel of every operation under compute-sanitizer's memcheck and racecheck, in each
# type and number of dimensions, at sizes that straddle the tiles. It needs a GPU.
# Arguments name the operations to take, if not all.
set -uo pipefail

program=$(dirname "$GPU_EXPLORER_RUNNER")/gpu-explorer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! command -v compute-sanitizer >/dev/null || [[ $("$program" devices --json) != *'"cuda:'* ]]; then
  printf '1..1\nok 1 sanitizer # SKIP It needs a GPU and compute-sanitizer.\n'
  exit 0
fi

# One line of arguments for each run.
"$program" list --json | python3 -c '
import json, sys
sizes = {1: "1,33,1024,4099,16384", 2: "1,31x33,257x129", 3: "1,33x31x65,128x128x16"}
for operation in json.load(sys.stdin)["operations"]:
    if sys.argv[1:] and operation["name"] not in sys.argv[1:]:
        continue
    kernels = ",".join(each["name"] for each in operation["variants"] if each["kind"] == "kernel")
    names = [each["name"] for each in operation["parameters"]]
    sweeps = {"steps": "19", "factors": "2,3", "stride": "1,3", "offset": "0,1", "channels": "1,3,4",
              "filter": "blur,sharpen,edges", "scheme": "forward,central4"}
    sets = "".join(f" --set {name}={sweeps[name]}" for name in names if name in sweeps)
    most = len(operation["axes"])
    if operation["name"] == "matmul":
        print("matmul --variant tuned --size 331x332x33,709x713x19,1793x1796x17")
    for rank in range(1 if "dims" in names else most, most + 1) if kernels else []:
        dims = f" --set dims={rank}" if "dims" in names else ""
        # Its many settings are as many modules to instrument, so its kernels go side by side.
        for some in kernels.split(",") if "filter" in names else [kernels]:
            print(operation["name"], "--variant", some, "--size", sizes[rank],
                  "--type", ",".join(operation["types"]) + sets + dims)
' "$@" >"$work/runs"

# The kernels left out only keep time and measure the ceiling; they would take minutes here.
sanitize() {
  local tool=$1
  shift
  compute-sanitizer --tool "$tool" --target-processes all --error-exitcode 9 \
    --kernel-name-exclude kne=gate --kernel-name-exclude kne=evict --kernel-name-exclude kne=burn \
    "$program" run "$@" --budget 0.001 --force
}

# Prints the run's line of TAP, without a number, since runs end in any order.
check() {
  local log=$work/$BASHPID.log
  if sanitize "$@" >"$log" 2>&1 && grep -Eq 'SUMMARY: 0 (errors|hazards)' "$log"; then
    echo "ok - $*"
  else
    echo "not ok - $*"
    grep '^=========\|gpu-explorer:\|wrong\|failed' "$log" | head -n 12 | sed 's/^/# /'
    touch "$work/failed"
  fi
}

# The runs go side by side, a core each.
for_each_run() {
  local arguments
  while read -ra arguments; do
    OMP_NUM_THREADS=1 "$@" "${arguments[@]}" </dev/null &
    [ "$(jobs -r | wc -l)" -lt "$(nproc)" ] || wait -n
  done <"$work/runs"
  wait
}

echo "1..$((2 * $(wc -l <"$work/runs")))"
# A compiler is a process of its own, which the sanitizer would follow, so a plain run fills the cache.
for_each_run "$program" run --budget 0.001 --force >/dev/null 2>&1
for_each_run check memcheck
for_each_run check racecheck
[ ! -e "$work/failed" ]
