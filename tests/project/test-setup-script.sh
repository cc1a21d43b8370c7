#!/usr/bin/env bash
# build-aux/setup.sh, with mocks of the programs that would change this computer.
# shellcheck disable=SC2317 # setup.sh calls the mock functions
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh
# shellcheck source=build-aux/setup.sh
. build-aux/setup.sh

build=$(dirname "$G_TEST_BUILDDIR")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TMPDIR=$scratch

# Leaves only these programs on the path. Each writes its arguments to $scratch/calls.
use_only() {
  local name
  rm -rf "${scratch:?}/bin"
  mkdir "$scratch/bin"
  : >"$scratch/calls"
  for name in "$@"; do
    printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\n' "$name" "$scratch" >"$scratch/bin/$name"
    chmod +x "$scratch/bin/$name"
  done
  for name in env grep mktemp tail uniq; do
    ln -s "$(command -v "$name")" "$scratch/bin/"
  done
  PATH=$scratch/bin
}

called() {
  grep -qF -- "$1" "$scratch/calls"
}

nothing_is_installed_twice() {
  is_present() { true; }
  use_only apt-get sudo
  install_packages run test
  [ ! -s "$scratch/calls" ]
}

root_needs_no_sudo() {
  is_present() { [ "$1" != module:gtk4 ]; }
  id() { echo 0; }
  use_only apt-get sudo
  [ -z "$(install_packages run)" ]
  called 'apt-get install -y -qq --no-install-recommends libgtk-4-dev'
  [ "$(grep -c sudo "$scratch/calls")" = 0 ]
}

others_use_sudo() {
  is_present() { [ "$1" != program:meson ]; }
  id() { echo 1000; }
  use_only apt-get sudo
  install_packages run
  called 'sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends meson'
}

apt_output_is_shown_only_on_failure() {
  is_present() { [ "$1" != program:meson ]; }
  id() { echo 0; }
  use_only apt-get
  echo 'echo Unpacking meson' >>"$scratch/bin/apt-get"
  install_packages run 2>"$scratch/said"
  [ "$(grep -c Unpacking "$scratch/said")" = 0 ]
  grep -q Unpacking "$(grep -o "$scratch/.*\.log" "$scratch/said")"

  echo 'exit 100' >>"$scratch/bin/apt-get"
  if install_packages run 2>"$scratch/said"; then return 1; fi
  grep -q Unpacking "$scratch/said"
  grep -q "the whole log is $scratch/" "$scratch/said"
}

ssh_server_stays_off() {
  is_present() { [ "$1" != file:sbin/sshd ]; }
  id() { echo 0; }
  use_only apt-get install
  install_packages test
  grep -m 1 . "$scratch/calls" | grep -q '^install .* /etc/ssh/sshd_not_to_be_run$'
  called 'apt-get install -y -qq --no-install-recommends openssh-server'

  is_present() { [ "$1" != program:ssh-keygen ]; }
  : >"$scratch/calls"
  install_packages test
  [ "$(grep -c sshd_not_to_be_run "$scratch/calls")" = 0 ]
}

other_distributions_get_names() {
  is_present() { [ "$1" != module:libadwaita-1 ]; }
  use_only
  if install_packages run 2>"$scratch/said"; then return 1; fi
  grep -q 'dnf install libadwaita-devel$' "$scratch/said"

  is_present() { [ "$1" != font:Cantarell ]; }
  install_packages run
}

nvrtc_is_fetched_only_when_none_fits() {
  export GPU_EXPLORER_LIBRARY_PATH=$G_TEST_BUILDDIR/mocks XDG_DATA_HOME=$scratch
  use_only python3
  GX_MOCK_GPUS='13000 86:28' install_nvrtc
  GX_MOCK_GPUS=stub install_nvrtc
  [ ! -s "$scratch/calls" ]
  GX_MOCK_GPUS='13000 61:10' install_nvrtc
  called "--target $scratch/gpu-explorer/packages/nvidia-cuda-nvrtc-cu12 nvidia-cuda-nvrtc-cu12"
}

run_cases nothing_is_installed_twice root_needs_no_sudo others_use_sudo \
  apt_output_is_shown_only_on_failure ssh_server_stays_off other_distributions_get_names \
  nvrtc_is_fetched_only_when_none_fits
