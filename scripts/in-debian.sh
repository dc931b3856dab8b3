#!/usr/bin/env bash
# usage: in-debian.sh SUITE COMMAND...
# Runs COMMAND on a copy of the checkout, in a fresh minimal root of that Debian
# suite, and passes on its output and status. It needs root's rights.
# KEEP_ROOT names a folder to keep the root in, and to take it from next time.
set -euo pipefail

give_up() {
  echo "in-debian: $1" >&2
  exit 2
}

(($# >= 2)) || give_up "usage: $0 SUITE COMMAND..."
((EUID == 0)) || give_up "only root can make and enter a root; use sudo"
command -v debootstrap >/dev/null || give_up "install the package debootstrap"
suite=$1
shift
checkout=$(realpath "$(dirname "$0")/..")

root=${KEEP_ROOT:-$(mktemp -d)}
[[ -n ${KEEP_ROOT:-} ]] || trap 'rm -rf --one-file-system "$root"' EXIT

make_root() {
  local mirror
  # shellcheck disable=SC2016 # The field is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || give_up "apt knows no Debian mirror; run apt-get update"
  unshare --mount debootstrap --variant=minbase "$suite" "$root" "$mirror" >/dev/null ||
    give_up "debootstrap cannot make a root of $suite"
  chmod 755 "$root"
  # Such as a proxy.
  apt-config dump | grep -E '^Acquire::(Check-|https?::|Retries)' >"$root/etc/apt/apt.conf.d/99host" || true
  echo "$suite" >"$root/suite"
}

if [[ -e $root/suite ]]; then
  [[ $(<"$root/suite") == "$suite" ]] || give_up "$root holds $(<"$root/suite"), not $suite"
elif [[ -n $(ls -A "$root" 2>/dev/null) ]]; then
  give_up "$root is not empty, and holds no root"
else
  make_root
fi

# Edits that are not committed go along, and what git ignores does not.
mkdir -p "$root/iselfuzz"
git -C "$checkout" ls-files -z --cached --others --exclude-standard |
  tar -C "$checkout" --null --files-from - --ignore-failed-read -c | tar -C "$root/iselfuzz" -x
cp --dereference --remove-destination /etc/resolv.conf /etc/hosts "$root/etc/"

# The mounts and the processes end with their namespaces.
# shellcheck disable=SC2016 # The inner shell expands these.
enter='
  root=$1
  shift
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  exec chroot "$root" env -i -C /iselfuzz HOME=/root LANG=C.UTF-8 \
    PATH=/usr/sbin:/usr/bin ${http_proxy:+"http_proxy=$http_proxy"} "$@"'
unshare --mount --pid --fork --kill-child bash -ec "$enter" - "$root" "$@"
