#!/usr/bin/env bash
# What `meson install` puts in place, as a desktop and man read it.
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

id=org.gpuexplorer.GpuExplorer
build=$(dirname "$G_TEST_BUILDDIR")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/moved here" share="$scratch/moved here/share"
unset GPU_EXPLORER_RUNNER
export GPU_EXPLORER_LIBRARY_PATH='' GIO_USE_VFS=local XDG_DATA_HOME=$scratch/none

# Installs from a mirror of the build folder, so that the log which `ninja uninstall` reads stays as it is.
installs() {
  mkdir -p "$scratch/view/meson-logs"
  ln -s "$build"/{data,meson-private,po,src} "$scratch/view/"
  meson install -C "$scratch/view" --no-rebuild --quiet --destdir "$scratch/staged"
  mv "$(dirname "$(dirname "$(find "$scratch/staged" -name gpu-explorer-runner)")")" "$prefix"
  [ -z "$(find "$scratch/staged" -type f)" ]
  update-mime-database "$share/mime" 2>/dev/null
  update-desktop-database "$share/applications"
}

runs_after_a_move() {
  cd "$scratch"
  "$prefix/bin/gpu-explorer" run matmul --size 8 --variant cpu --budget 1 --chart x.svg --save x.gpux |
    grep -w ok
  grep -q '<svg' x.svg
  echo 'int main(void) { return 0; }' >x.c
  "$prefix/bin/gpu-explorer" exec x.c --device emulator
  [ "$(LC_ALL=de_DE.UTF-8 LOCPATH=$G_TEST_BUILDDIR/locales "$prefix/bin/gpu-explorer" --help)" != \
    "$("$prefix/bin/gpu-explorer" --help)" ]
}

validators_find_nothing() {
  [ -z "$(desktop-file-validate "$share/applications/$id.desktop" || echo failed)" ]
  # AppStream 1 also wants a home page, which the project does not have.
  appstreamcli validate --no-net "$share/metainfo/$id.metainfo.xml" | tee "$scratch/hints"
  grep -q 'was successful' "$scratch/hints" ||
    [ "$(grep '^[EW]:' "$scratch/hints" | cut -d ' ' -f 3)" = url-homepage-missing ]
  glib-compile-schemas --strict "$share/glib-2.0/schemas"
  gsettings --schemadir "$share/glib-2.0/schemas" list-keys $id | grep -x machines
  mandoc -T lint -W warning "$share"/man/man1/gpu-explorer{,-runner}.1
}

versions_agree() {
  local version
  version=$("$prefix/bin/gpu-explorer" --version | cut -d ' ' -f 2)
  grep -m 1 '<release ' "$share/metainfo/$id.metainfo.xml" | grep -F "version=\"$version\""
  head -n 1 debian/changelog | grep -F "($version)"
}

icons_are_where_the_entry_says() {
  local name
  name=$(sed -n 's/^Icon=//p' "$share/applications/$id.desktop")
  grep -q '<svg' "$share/icons/hicolor/scalable/apps/$name.svg"
  grep -q '<svg' "$share/icons/hicolor/symbolic/apps/$name-symbolic.svg"
}

# is_ours FILE TYPE
is_ours() {
  export XDG_DATA_DIRS=$share:/usr/share
  gio info --attributes=standard::content-type "$1" | grep -x "  standard::content-type: $2"
  grep -x "$2=$id.desktop;" "$share/applications/mimeinfo.cache"
  grep -F "<mediatype>$2<" "$share/metainfo/$id.metainfo.xml"
}

files_are_recognised() {
  local lessons=(data/lessons/*.lesson)
  cp "${lessons[0]}" "$scratch/nameless"
  is_ours "$scratch/x.gpux" application/x-gpu-explorer-experiment
  is_ours "${lessons[0]}" text/x-gpu-explorer-lesson
  is_ours "$scratch/nameless" text/x-gpu-explorer-lesson
  is_ours tests/data/tutorials/saxpy.cu text/x-cuda
}

manual_has_every_command_and_option() {
  local page command option count=0
  page=$(mandoc -T utf8 -O width=200 "$share/man/man1/gpu-explorer.1" | sed 's/.\x08//g')
  for command in $("$prefix/bin/gpu-explorer" --help | grep -oP '^  gpu-explorer +\K[a-z]+'); do
    for option in $("$prefix/bin/gpu-explorer" "$command" --help | grep -oP '^  \K--\S+'); do
      sed -n "/^   $command /,/^ \{0,3\}[A-Za-z]/p" <<<"$page" | grep -qF -- "$option"
      count=$((count + 1))
    done
  done
  [ "$count" -gt 50 ]
}

manuals_have_every_variable() {
  diff <(grep -rhoP 'getenv\("\KGPU_EXPLORER_\w+' src | sort -u) \
    <(grep -hoP '^\.B \KGPU_EXPLORER_\w+' "$share"/man/man1/* | sort -u)
}

only_the_users_manual_is_installed() {
  diff -r --exclude=NEWS docs/user "$share/doc/gpu-explorer"
  [ -f "$share/doc/gpu-explorer/NEWS" ]
  tests/project/check-links "$share/doc/gpu-explorer" "$share"/doc/gpu-explorer/*.md
}

# Only the desktop entry is built. A script takes the program's place.
entry_starts_the_program_under_any_prefix() {
  local odd="$scratch/a b'c\"d\$e%f"
  mkdir -p "$odd/bin"
  mkfifo "$scratch/opened"
  # shellcheck disable=SC2016 # the script expands it
  printf '#!/bin/sh\necho "$1" >"%s/opened"\n' "$scratch" >"$odd/bin/gpu-explorer"
  chmod +x "$odd/bin/gpu-explorer"
  meson setup --prefix "$odd" "$scratch/odd" >/dev/null
  ninja -C "$scratch/odd" "data/desktop/$id.desktop"
  desktop-file-validate "$scratch/odd/data/desktop/$id.desktop"
  gio launch "$scratch/odd/data/desktop/$id.desktop" "$scratch/x.gpux"
  [ "$(timeout 30 cat "$scratch/opened")" = "$scratch/x.gpux" ]
}

# Only configured; tests/chroot/run builds it where there is no GTK.
server_build_has_no_gtk() {
  grep -q 'libgtk-4' "$scratch/odd/build.ninja"
  meson setup --reconfigure -Dgui=disabled "$scratch/odd" >/dev/null
  grep -q '^build src/gpu-explorer-runner:' "$scratch/odd/build.ninja"
  [ "$(grep -cE 'gtk-4|adwaita' "$scratch/odd/build.ninja")" = 0 ]
}

run_cases installs runs_after_a_move validators_find_nothing versions_agree \
  icons_are_where_the_entry_says files_are_recognised manual_has_every_command_and_option \
  manuals_have_every_variable only_the_users_manual_is_installed \
  entry_starts_the_program_under_any_prefix server_build_has_no_gtk
