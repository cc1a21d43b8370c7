#!/usr/bin/env bash
# The shape of the source tree, which Meson does not check.
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

# Succeeds when its input is empty, and shows it otherwise.
none() {
  ! grep .
}

includes_point_down() {
  local layer allowed
  declare -A below=(
    [core]='core'
    [backend]='backend|core'
    [frontend]='frontend|backend|core'
    [inspect]='inspect|backend|core'
    [ops]='ops|backend|core'
    [worker]='worker|ops|inspect|backend|core'
    [runner]='runner|worker|ops|frontend|backend|core'
    [formats]='formats|core'
    [client]='client|core'
    [chart]='chart|core'
    [experiment]='experiment|chart|formats|client|core'
    [lesson]='lesson|experiment|chart|formats|client|core'
    [cli]='cli|lesson|experiment|chart|formats|client|core'
    [app]='app|lesson|experiment|chart|formats|client|core'
  )
  for layer in src/*/; do
    allowed=${below[$(basename "$layer")]:?a new layer needs a row here}
    grep -rnE '#include "[a-z]+/' "$layer" | grep -vE "#include \"($allowed)/" | none
  done
  # Descriptions are linked into both programs.
  grep -n '#include "' src/ops/*/description.c | grep -v '"core/' | none
}

only_the_window_has_gtk() {
  grep -rlE '#include <(gtk/|gdk/|adwaita)' src | grep -v '^src/app/' | none
  ldd "$GPU_EXPLORER_RUNNER" | grep -E 'libgtk|libcairo|libcu|libnv' | none
}

every_string_can_be_translated() {
  {
    grep -rlE '\b(N?_|C_|ngettext)\(|translatable=' src ui --include='*.[ch]' --include='*.ui'
    printf '%s\n' data/desktop/*.{desktop,xml}.in
  } | LC_ALL=C sort | diff - po/POTFILES
}

every_catalogue_is_complete() {
  local language template
  template=$(build-aux/translations --template "$G_TEST_BUILDDIR/../src/program/lesson-strings")
  while read -r language; do
    msgcmp "po/$language.po" - <<<"$template"
    msgfmt --check --output-file=/dev/null "po/$language.po"
    grep -q 'model-translated' "po/$language.po"
  done <po/LINGUAS
}

every_resource_is_listed() {
  local folder file
  for folder in kernels ui data; do
    while read -r file; do
      grep -qF ">$file<" "$folder/$folder.gresource.xml" || echo "$folder/$file"
    done < <(find "$folder" -type f ! -name '.*' ! -name meson.build ! -name '*.gresource.xml' \
      ! -path 'data/desktop/*' ! -path 'data/settings/*' -printf '%P\n')
  done | none
}

run_cases includes_point_down only_the_window_has_gtk every_string_can_be_translated \
  every_catalogue_is_complete every_resource_is_listed
