# shellcheck shell=bash
# Debian roots that stand in for Raspberry Pi OS Lite. Needs root and debootstrap, and qemu-user-static for arm64.

# Makes $1/$2-$3 once, and prints the path of a fresh copy of it.
fresh_root() {
    local suite=$2 architecture=$3 pristine=$1/$2-$3
    if [[ ! -e $pristine.ready ]]; then
        rm -rf --one-file-system "$pristine"
        mkdir -p "$pristine"
        debootstrap --arch="$architecture" --variant=minbase --include=ca-certificates,python3,systemd-sysv,dbus \
            "$suite" "$pristine" >&2
        touch "$pristine.ready"
    fi
    rm -rf --one-file-system "$pristine.used"
    cp -a "$pristine" "$pristine.used"
    cp /etc/resolv.conf "$pristine.used/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$pristine.used/etc/host-certificates.crt"
    echo "$pristine.used"
}

# Lets this kernel run arm64 programs. Call it in a mount namespace of its own.
emulate_arm64() {
    [[ $(uname -m) == aarch64 ]] && return
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    [[ -e /proc/sys/fs/binfmt_misc/qemu-aarch64 ]] ||
        cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
}

# As it is in the working tree, without what git ignores.
copy_the_project() {
    local checkout
    checkout=$(git -C "$(dirname "${BASH_SOURCE[0]}")" rev-parse --show-toplevel)
    mkdir "$1/project"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --files-from - --create | tar -C "$1/project" --extract
}

# pip trusts whom this machine trusts.
# shellcheck disable=SC2034
ROOT_ENVIRONMENT=(
    PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 PIP_CERT=/etc/host-certificates.crt
)
