"""Finds and opens the data folder, for the commands that look into it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from platformdirs import user_data_path

from engine.table.records import InputError
from server.cli.options import FILE
from server.storage.database import DATABASE

SERVICE_FOLDER = Path("/var/lib/tablesight")

data_option = click.option(
    "--data",
    type=FILE,
    metavar="DIR",
    default=lambda: SERVICE_FOLDER if SERVICE_FOLDER.is_dir() else user_data_path("tablesight"),
    help="The server's data folder. [default: the installed service's, or else your own]",
)


def database_path(folder: Path) -> Path:
    if not (folder / DATABASE).is_file():
        raise InputError(f"{folder}: there is no library there; start Tablesight first, or give --data")
    return folder / DATABASE


@contextmanager
def as_its_owner(folder: Path) -> Iterator[None]:
    """Act as the folder's owner when run under sudo, so that the service can open any file that is left there."""
    if folder.is_dir() and not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise InputError(f"{folder}: you may not open it; run this with sudo")
    if sys.platform == "win32" or os.geteuid() != 0 or not folder.is_dir():
        yield
        return
    owner, group = folder.stat(), os.getegid()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
