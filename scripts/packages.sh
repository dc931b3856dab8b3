#!/usr/bin/env bash
# The functions with which scripts/setup.sh asks for and installs packages.

supported_version() { sed -n "s/^set($1_llvm \([0-9]*\))$/\1/p" cmake/ChooseLLVM.cmake; }
oldest=$(supported_version oldest)
newest=$(supported_version newest)
installed_any=0
lists_are_fresh=0

give_up() {
  echo "setup: $1" >&2
  exit 2
}

has_dpkg() { command -v dpkg-query >/dev/null; }

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

is_offered() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }

# The last one, if none is.
first_offered() {
  while (($# > 1)) && ! is_offered "$1"; do shift; done
  echo "$1"
}

clang_version() { "$1" --version 2>/dev/null | sed -nE '1s/.*clang version ([0-9]+).*/\1/p' || true; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

refresh_lists() {
  ((lists_are_fresh)) || as_root apt-get update -q >&2 || return
  lists_are_fresh=1
}

apt_install() {
  echo "setup: installing $*" >&2
  refresh_lists && as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qy --no-remove --no-install-recommends "$@" >&2 || return
  # shellcheck disable=SC2034 # scripts/setup.sh reads it.
  installed_any=1
}

# Prints the newest supported version of the package whose name has the printf
# format $1: one that is installed, or else one that apt offers.
choose_version() {
  local has version
  if ! has_dpkg; then
    for version in $(seq "$newest" -1 "$oldest") "$(clang_version clang++)"; do
      ! command -v "clang++-$version" >/dev/null || break
    done
    ((${version:-0} >= oldest)) && echo "$version" || echo "$newest"
    return
  fi
  for has in is_installed is_offered; do
    [[ $has == is_installed ]] || refresh_lists || true
    for version in $(seq "$newest" -1 "$oldest"); do
      if "$has" "${1/\%s/$version}"; then
        echo "$version"
        return
      fi
    done
  done
  give_up "apt offers no ${1/\%s/N} with N from $oldest to $newest. See docs/install.md."
}

install_needed() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" ||
    give_up "apt-get could not run, failed, or would have had to remove a package. Install these: ${missing[*]}"
}

install_optional() {
  local package missing=() left_out=()
  for package in "$@"; do
    if is_installed "$package"; then
      continue
    elif is_offered "$package"; then
      missing+=("$package")
    else
      left_out+=("$package")
    fi
  done
  # One that fails must not take the others with it.
  if ((${#missing[@]})) && ! apt_install "${missing[@]}"; then
    for package in "${missing[@]}"; do
      ((lists_are_fresh)) && apt_install "$package" || left_out+=("$package")
    done
  fi
  ((${#left_out[@]} == 0)) ||
    echo "setup: going on without these optional packages, and what needs them: ${left_out[*]}" >&2
}
