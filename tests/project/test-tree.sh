#!/usr/bin/env bash
# The shape of the source tree, which Meson does not check.
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

# Succeeds when its input is empty, and shows it otherwise.
none() {
  ! grep .
}

# Prints "FILE HEADER" for each #include of one of our headers, with both paths from src/.
# The headers for users' programs, in cudart/include, have paths of their own.
list_includes() {
  grep -rE --exclude-dir=include '^#include "[^"]+/' src | sed -E 's|^src/([^:]+):#include "([^"]+)".*|\1 \2|'
}

# A file may include headers from the folders in its own row, or in the row of the nearest folder
# above it. Every file may include from common/.
includes_point_down() {
  local backends='engine/(backend|compile|cpu-libraries|cuda|emulator|host)'
  local below_lessons='program/(chart|client|experiment|files|jobs|options|recordings)'
  declare -A may_include=(
    [common]='common'
    [engine]=$backends
    [engine/tracer]="engine/tracer|$backends"
    [engine/counter]="engine/counter|engine/tracer/memory|$backends"
    [engine/operation]="engine/operation|$backends"
    [operations]="operations|engine/operation|$backends"
    [worker]='worker|engine'
    [cudart]='cudart|worker|engine'
    [runner]="runner|worker|cudart/base|cudart/include|engine/operation|$backends"
    [runner/cu-file]="runner/cu-file|$backends"
    [program]=$below_lessons
    [program/files]='program/files'
    [program/client]='program/client'
    [program/jobs]='program/(jobs|client|files)'
    [program/chart]='program/(chart|files)'
    [program/lesson]="program/lesson|$below_lessons"
    [program/cli]="program/(cli|lesson)|$below_lessons"
    [program/window]="program/(window|lesson)|$below_lessons"
    [program/main.c]='program'
  )
  local file header row
  list_includes | while read -r file header; do
    row=$file
    while [[ -z ${may_include[$row]:-} && $row == */* ]]; do
      row=${row%/*}
    done
    [[ $header =~ ^(common|${may_include[$row]:-common})/ ]] || echo "src/$file includes $header"
  done | none

  # Descriptions are linked into every process.
  list_includes | grep '^operations/[^/]*/description\.c ' | grep -vE ' common/|-variants\.h$' | none
}

# In these three, tsort fails on a circle, and names its members.
folders_have_no_include_circle() {
  list_includes | sed -E 's#/[^/ ]+( |$)#\1#g' | tsort >/dev/null
}

# x.c, x.h and x-private.h count as one file.
files_have_no_include_circle() {
  list_includes | sed -E 's/(-private)?\.[a-z]+( |$)/\2/g' | tsort >/dev/null
}

# Files that share a header can call each other in a circle that the includes do not show.
files_have_no_call_circle() {
  set -o pipefail
  cd "$G_TEST_BUILDDIR/.."
  sed -n 's|^ *"output": "\(src/.*\.o\)",\?$|\1|p' compile_commands.json |
    xargs nm --print-file-name --extern-only --portability | awk '
      $3 == "U" { users[$2] = users[$2] " " $1; next }
      { definer[$2] = $1 }
      END {
        for (symbol in definer)
          for (i = split(users[symbol], user); i > 0; i--)
            print user[i], definer[symbol]
      }' | tsort >/dev/null
}

no_folder_has_more_than_25_c_files() {
  find src tests -name '*.c' -printf '%h\n' | sort | uniq -c | awk '$1 > 25' | none
}

no_type_is_defined_twice() {
  grep -rhoP --include='*.h' \
    '^(\} |typedef .*\(\*|typedef [^(]*[ *](?=\w+;)|G_DECLARE_\w+_TYPE\()\KGx\w+' src |
    sort | uniq -d | none
}

# Shared code asks a description for a role or a trait. The names that all operations have in common
# are defined once, in operation.h.
shared_code_names_no_operation() {
  local names lookups='gx_(operation_(find|variant|parameter|array)|point_(value|runs_like))'
  # The last filter leaves out the names that are also everyday words.
  names=$(
    {
      find src/operations -name description.c -printf '%h\n' | sed 's|.*/||'
      sed -n 's/.*GX_KERNEL("\([^"]*\)".*/\1/p' src/operations/*/description.c
    } | grep -vxE 'copy|constant|registers|shared' | paste -sd '|'
  )
  grep -rnE "\"($names|cpu-parallel|cpu-library|set\.[a-z]+)\"|$lookups\([^()]*\"" src |
    grep -vE '^src/(operations/|common/operation/operation\.h)|^[^ ]*( +/?|/)\* |#define GX_FORMULA_FIELD' |
    none
}

only_the_window_has_gtk() {
  grep -rlE '#include <(gtk/|gdk/|adwaita)' src | grep -v '^src/program/window/' | none
  ldd "$GPU_EXPLORER_RUNNER" | grep -E 'libgtk|libcairo|libcu|libnv' | none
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
  declare -A lists=(
    [kernels]=$G_TEST_BUILDDIR/../kernels/kernel-resources.xml
    [data]=$G_TEST_BUILDDIR/../data/data-resources.xml
    [ui]=ui/ui.gresource.xml
  )
  for folder in kernels ui data; do
    while read -r file; do
      grep -qF ">$file<" "${lists[$folder]}" || echo "$folder/$file"
    done < <(find "$folder" -type f ! -name '.*' ! -name meson.build ! -name '*.gresource.xml' \
      ! -path 'data/desktop/*' ! -path 'data/settings/*' ! -path 'data/gallery/*' -printf '%P\n')
  done | none
}

run_cases includes_point_down folders_have_no_include_circle files_have_no_include_circle \
  files_have_no_call_circle no_folder_has_more_than_25_c_files no_type_is_defined_twice \
  shared_code_names_no_operation only_the_window_has_gtk every_catalogue_is_complete \
  every_resource_is_listed
