#!/usr/bin/env bash
# Copies an llc with its libraries and their loader into a new folder. DIR/llc
# is then that compiler, however the system changes and wherever DIR is moved.
set -euo pipefail
trap 'exit 2' ERR
fail() { echo "$0: $1" >&2 && exit 2; }

(($# == 2)) || fail "usage: $0 LLC DIR"
llc=$(type -P -- "$1") || fail "cannot find the program '$1'"
llc=$(realpath -- "$llc")
kept=$(realpath -m -- "$2")
# A copy of a script would run the compiler of the day.
[[ $(head -c 4 "$llc" | tr -d '\0') == $'\177ELF' ]] || fail "$1 is a script; name the program that it runs"
[[ ! -e $kept ]] || fail "$2 exists already"

draft=$kept.$$.tmp
trap 'rm -rf -- "$draft"' EXIT
mkdir -p "$draft"
# Reads what ldd prints.
libraries() { sed -nE 's|^\s*(.* => )?(/.*) \(0x[0-9a-f]+\)$|\2|p'; }

if needed=$(ldd "$llc" 2>/dev/null) && [[ $needed == *' => '* ]]; then
  [[ $needed != *'not found'* ]] || fail "$1 lacks a library: $needed"
  mkdir "$draft/bin" "$draft/lib"
  cp "$llc" "$draft/bin/llc"
  libraries <<<"$needed" | xargs -d '\n' cp -t "$draft/lib"
  mv "$draft"/lib/ld*.so* "$draft/lib/loader"
  cat >"$draft/llc" <<'SCRIPT'
#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
exec "$here/lib/loader" --inhibit-rpath '' --library-path "$here/lib" "$here/bin/llc" "$@"
SCRIPT
  chmod +x "$draft/llc"
  loaded=$("$draft/lib/loader" --inhibit-rpath '' --library-path "$draft/lib" --list "$draft/bin/llc")
  outside=$(libraries <<<"$loaded" | grep -vF "$draft/" || true)
  [[ -z $outside ]] || fail "a copy of $1 would still load $outside"
else
  cp "$llc" "$draft/llc"
fi
"$draft/llc" --version >/dev/null
mv -T "$draft" "$kept"
