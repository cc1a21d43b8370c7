#!/usr/bin/env bash
# Holds the performance model to its error on the launches in data/estimates, which has the method.
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

program=$(dirname "$GPU_EXPLORER_RUNNER")/gpu-explorer
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A set of one sweep, and a program that gives it these estimates, each with a range of 10%.
make_mock_set() {
  local block measured=(1.0 2.0 1.2 4.0 0.01)
  printf 'name\tsweep\toptions\n' >"$scratch/launches.tsv"
  printf 'name\tms\n' >"$scratch/card.tsv"
  for block in 1 2 3 4; do
    printf 'a/%s\ta\ta.cu --block %s\n' $block $block >>"$scratch/launches.tsv"
    printf 'a/%s\t%s\n' $block "${measured[block - 1]}" >>"$scratch/card.tsv"
  done
  printf 'short\t-\tshort.cu\n' >>"$scratch/launches.tsv"
  printf 'short\t%s\n' "${measured[4]}" >>"$scratch/card.tsv"
  echo '#!/usr/bin/env python3' >"$scratch/program"
  cat >>"$scratch/program" <<PROGRAM
import json
def estimate(ms):
    return ms and {"ms": ms, "low_ms": 0.9 * ms, "high_ms": 1.1 * ms, "basis": "calibrated"}
print(json.dumps({"results": [{"estimate": estimate(ms), "message": None} for ms in [$1]]}))
PROGRAM
  chmod +x "$scratch/program"
}

# expect ESTIMATES FIGURES STATUS. The figures are the median error, and the shares that are within a
# factor of 1.5, in the range, and of sweeps with a good block.
expect() {
  local status=0
  make_mock_set "$1"
  build-aux/estimate-accuracy --set "$scratch" --program "$scratch/program" --check --worst 0 \
    >"$scratch/output" || status=$?
  diff <(echo "$2 $3") <(echo "$(grep -oP ' \K(inf|\d+\.\d)(?=%)' "$scratch/output" | xargs) $status")
}

figures_are_computed_correctly() {
  expect '1.0, 2.1, 1.2, 4.2' '2.5 100.0 100.0 100.0' 0
  expect '1.3, 2.0, 1.2, 2.0' '15.0 75.0 50.0 0.0' 1
}

a_missing_estimate_is_a_miss() {
  expect '1.0, 2.2, 1.2, None' '5.0 75.0 75.0 0.0' 1
}

# Compiling the kernels takes most of the time, so only a share of them is used here.
errors_are_within_their_limits() {
  build-aux/estimate-accuracy h200 --program "$program" --every 4 --check
}

run_cases figures_are_computed_correctly a_missing_estimate_is_a_miss errors_are_within_their_limits
