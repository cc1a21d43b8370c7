#!/usr/bin/env bash
# The links in the README and the manuals, and the names in the developer's guide.
cd "$(dirname "$(readlink -f "$0")")/../.." || exit
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

links_resolve() {
  shopt -s globstar
  tests/project/check-links . README.md docs/**/*.md
}

# The user's manual is installed without the rest of the tree.
manual_links_only_to_itself() {
  tests/project/check-links docs/user docs/user/*.md
}

contents_list_every_page() {
  local page
  for page in docs/user/*.md; do
    [ "$page" = docs/user/README.md ] || grep -qF "](${page##*/})" docs/user/README.md || {
      echo "docs/user/README.md does not list $page"
      return 1
    }
  done
}

# shellcheck disable=SC2016 # the backquotes are Markdown's
guide_names_only_what_exists() {
  local guides=(docs/dev/{developing,programs}.md) name missing=()
  while read -r name; do
    [ -e "src/$name" ] || [ -e "src/$name.c" ] || missing+=("$name")
  done < <(grep -ohP '`\K(common|cudart|engine|operations|program|runner|worker)/[^`]*' "${guides[@]}")
  while read -r name; do
    grep -rqw "$name" src || missing+=("$name")
  done < <(grep -ohP '`\K(Gx|gx_|GX_)\w+' "${guides[@]}")
  [ ${#missing[@]} = 0 ] || ! echo "The developer's guide names ${missing[*]}"
}

broken_links_are_found() {
  mkdir "$scratch/manual"
  touch "$scratch/outside.md"
  cat >"$scratch/manual/page.md" <<'PAGE'
## The `run --json` format
[good](#the-run---json-format) [good](page.md) [good](https://example.org/none) `[code](none.md)`
```sh
# Comment
[code](none.md)
```
[bad](none.md) [bad](page.md#none) [bad](#comment) ![bad](../outside.md)
PAGE
  tests/project/check-links "$scratch/manual" "$scratch/manual/page.md" >"$scratch/found" && return 1
  diff <(sed 's/.* //' "$scratch/found") <(printf '%s\n' none.md page.md#none '#comment' ../outside.md)
}

run_cases links_resolve manual_links_only_to_itself contents_list_every_page \
  guide_names_only_what_exists broken_links_are_found
