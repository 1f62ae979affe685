"""Writes a backup while no server is running."""

from contextlib import closing
from pathlib import Path

import click

from server.cli.data_folder import as_its_owner, data_option, database_path
from server.cli.options import FILE, warn
from server.formats import files
from server.storage import archive
from server.storage.database import Database
from server.storage.last_save import read_last_save
from server.storage.store import Store


@click.command()
@click.option("--out", type=FILE, required=True, metavar="ZIP")
@click.option("--no-photos", is_flag=True, help="Restored on this computer, it finds its photos again.")
@data_option
def backup(out: Path, no_photos: bool, data: Path) -> None:
    """Write a backup that the library can restore. Stop the server first."""
    with files.writing(out) as temporary, temporary.open("wb") as file:
        temporary.chmod(0o600)
        with as_its_owner(data), closing(_open_database(data)) as database:
            digests = [] if no_photos else database.column("SELECT DISTINCT digest FROM photos ORDER BY digest")
            file.writelines(archive.pack(database, (data / "photos" / f"{digest}.jpg" for digest in digests)))
    click.echo(f"Wrote {out}")


def _open_database(folder: Path) -> Database:
    """Open the database without migrating it. If it has lost confirmed saves, recover those first."""
    database, last_save = Database(database_path(folder)), read_last_save(folder)
    if database.is_behind or not last_save or database.saves >= last_save.count:
        return database
    database.close()
    store = Store(folder)
    warn(store.notice or "")
    return store.database
