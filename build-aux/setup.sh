# shellcheck shell=bash
# What build-aux/run, build-aux/test and .ci/run share: installing what is missing, and building.
# These functions print only to standard error, and never read standard input.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${GPU_EXPLORER_BUILD_DIR:-$root/_build}

say() {
  printf '%s\n' "$*" >&2
}

has_shared_library() {
  PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep -F "$1" >/dev/null
}

# A probe is KIND:NAME, as in build-aux/packages.txt.
is_present() {
  local name=${1#*:}
  case $1 in
    program:*) command -v "$name" >/dev/null ;;
    module:*) pkg-config --exists "$name" 2>/dev/null ;;
    library:*) has_shared_library "$name" ;;
    python:*) python3 -c "import $name" 2>/dev/null ;;
    font:*) fc-list 2>/dev/null | grep -F "$name" >/dev/null ;;
    script:*) [ -n "$(fc-list ":lang=$name" 2>/dev/null)" ] ;;
    file:*) compgen -G "/usr/$name" >/dev/null || compgen -G "/usr/lib/*/${name#lib*/}" >/dev/null ;;
  esac
}

as_administrator() {
  if [ "$(id -u)" = 0 ]; then
    env "$@"
  else
    command -v sudo >/dev/null && sudo env "$@"
  fi </dev/null >&2
}

# apt_get COMMAND ARGUMENT...
# apt prints hundreds of lines, so they go to a log, whose end is shown on failure. sudo still asks
# for its password, as it uses the terminal directly.
apt_get() {
  local log
  log=$(mktemp --tmpdir gpu-explorer-apt-XXXXXX.log) || return
  say "Updating the lists of packages."
  # One unreachable source must not keep the others from being used.
  as_administrator apt-get update -qq 2>"$log" || true
  say "Downloading and installing, which can take a few minutes. The log is $log."
  if as_administrator DEBIAN_FRONTEND=noninteractive apt-get "$1" -y -qq --no-install-recommends \
    "${@:2}" 2>>"$log"; then
    say "The packages are installed."
  else
    tail -n 20 "$log" >&2
    say "apt-get failed; the whole log is $log."
    return 1
  fi
}

apt_install() {
  say "Installing: $*"
  # Debian starts a server as it installs it. The tests start their own, on loopback.
  if [[ " $* " == *" openssh-server "* ]]; then
    as_administrator install -D -m 644 /dev/null /etc/ssh/sshd_not_to_be_run || return
    say "The SSH server stays off until you remove /etc/ssh/sshd_not_to_be_run."
  fi
  apt_get install "$@"
}

# Installs the missing packages of the groups named. Fails only if one that is needed stays missing.
install_packages() {
  local group need probe debian fedora arch status=0
  local on_debian=() on_fedora=() on_arch=()
  while read -r group need probe debian fedora arch; do
    if [[ " $* " == *" $group "* ]] && ! is_present "$probe"; then
      on_debian+=("$debian")
      [ "$fedora" = - ] || on_fedora+=("$fedora")
      [ "$arch" = - ] || on_arch+=("$arch")
      [ "$need" = optional ] || status=1
    fi
  done < <(grep '^[a-z]' "$root/build-aux/packages.txt")

  [ ${#on_debian[@]} -gt 0 ] || return 0
  if command -v apt-get >/dev/null && apt_install "${on_debian[@]}"; then
    return 0
  fi
  say "These packages are missing. Install them as root:"
  say "  Debian, Ubuntu: apt-get install ${on_debian[*]}"
  say "  Fedora:         dnf install ${on_fedora[*]}"
  say "  Arch:           pacman -S ${on_arch[*]}"
  return $status
}

# Builds the Ninja targets in $targets. Arguments are Meson options. The log is shown only
# when the build fails.
build_project() {
  mkdir -p "$build"
  (
    flock 9
    log=$build/build.log
    if [ ! -f "$build/build.ninja" ]; then
      say "Building GPU Explorer; the first time takes a few minutes."
      meson setup "$@" "$build" "$root" >"$log" 2>&1
    elif [ $# -gt 0 ]; then
      meson configure "$@" "$build" >"$log" 2>&1
    else
      : >"$log"
    fi && ninja -C "$build" "${targets[@]}" >>"$log" 2>&1 && exit 0
    tail -n 60 "$log" >&2
    say "The build failed; the whole log is $log."
    exit 1
  ) 9>"$build/build.lock" </dev/null
}

# A GPU with no NVRTC to suit it gets NVIDIA's package, in the user's own data folder. Without it
# the emulator still works, so a failure here is not fatal.
install_nvrtc() {
  local lines package
  mapfile -t lines < <("$build/src/gpu-explorer-runner" --missing-packages </dev/null | uniq)
  for package in "${lines[@]:1}"; do
    say "Fetching NVIDIA's compiler library: $package"
    if ! install_packages pip || ! python3 -m pip install --quiet --no-deps --only-binary :all: \
      --upgrade --target "${lines[0]}/${package%%=*}" "$package" </dev/null >&2; then
      say "That failed, so this GPU cannot run kernels yet."
    fi
  done
}

targets=()
