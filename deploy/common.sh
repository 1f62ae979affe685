# shellcheck shell=bash disable=SC2034
# What the installer and the uninstaller share.

PROGRAM=/opt/tablesight
COMMAND=/usr/local/bin/tablesight
DATA=/var/lib/tablesight
BACKUPS=/var/backups/tablesight
SETTINGS=/etc/default/tablesight
ADVERT=/etc/avahi/services/tablesight.service
UNITS=(tablesight.service tablesight-shutdown.path tablesight-shutdown.service)

step() { printf '\n== %s\n' "$*"; }

fail() {
    echo "Error: $*" >&2
    exit 1
}

systemd_is_running() { [[ -d /run/systemd/system ]]; }

take_charge() {
    ((EUID == 0)) || fail "run this with sudo"
    umask 022
    exec 9>/run/tablesight-install.lock
    flock --nonblock 9 || fail "another install is under way"
}
