#!/usr/bin/env bash
# usage: newer-qemu.sh FOLDER
# Where the system's QEMU is older than 10, puts the static one of the
# distribution's backports into FOLDER. The system's package sources and lists
# stay as they are. If that fails, says what is lost, and still succeeds.
set -euo pipefail
folder=$1
least=10
programs=(aarch64{,_be} arm{,eb} hexagon i386 loongarch64 mips{,el,64,64el} ppc{,64,64le}
  riscv{32,64} s390x sparc{,32plus,64} x86_64)

is_recent() {
  local major
  major=$("$1" --version 2>/dev/null | sed -nE '1s/.* version ([0-9]+).*/\1/p')
  ((${major:-0} >= least))
}

if is_recent qemu-riscv64; then
  rm -rf "$folder"
  exit
fi
! is_recent "$folder/qemu-s390x" || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fetch() {
  local codename mirror apt
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # The field is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $codename" | head -n 1)
  [[ -n $mirror ]] || return
  mkdir -p "$work"/lists/partial "$work"/cache
  echo "deb $mirror $codename-backports main" >"$work/sources.list"
  apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update &&
    (cd "$work" && "${apt[@]}" download "qemu-user/$codename-backports") &&
    dpkg-deb --fsys-tarfile "$work"/qemu-user_*.deb |
    tar -x -C "$work" "${programs[@]/#/./usr/bin/qemu-}" &&
    is_recent "$work/usr/bin/qemu-riscv64" &&
    mkdir -p "$folder" && mv "$work"/usr/bin/qemu-* "$folder"
}

if ! fetch >&2; then
  echo "setup: found no QEMU $least or later. Code that needs a newer extension, such as RISC-V's" \
    "zicond, zfa, zvbb or zvfh or AArch64's mops, is then compiled but not run." >&2
fi
