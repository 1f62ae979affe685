# shellcheck shell=bash
# Debian roots that stand in for Raspberry Pi OS Lite. Needs root and debootstrap.

# Makes $1/$2 once, and prints the path of a fresh copy of it.
fresh_root() {
    local suite=$2 pristine=$1/$2
    if [[ ! -e $pristine.ready ]]; then
        rm -rf --one-file-system "$pristine"
        mkdir -p "$pristine"
        debootstrap --variant=minbase --include=ca-certificates,python3,systemd-sysv,dbus "$suite" "$pristine" >&2
        touch "$pristine.ready"
    fi
    rm -rf --one-file-system "$pristine.used"
    cp -a "$pristine" "$pristine.used"
    cp /etc/resolv.conf "$pristine.used/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$pristine.used/etc/host-certificates.crt"
    echo "$pristine.used"
}

# As it is in the working tree, without what git ignores.
pack_the_project() {
    local checkout
    checkout=$(git -C "$(dirname "${BASH_SOURCE[0]}")" rev-parse --show-toplevel)
    git -C "$checkout" ls-files -z --cached --others --exclude-standard | tar -C "$checkout" --null --files-from - --create
}

# pip trusts whom this machine trusts.
# shellcheck disable=SC2034
ROOT_ENVIRONMENT=(
    PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 PIP_CERT=/etc/host-certificates.crt
)
