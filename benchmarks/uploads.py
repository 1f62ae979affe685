"""Shows the server's peak memory when a 48 megapixel photo of the table is uploaded, kept and scanned."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import PIL.Image
import pillow_heif

from tests.support.fresh_app import FreshApp, RealTable
from tests.support.library_client import LibraryClient

SIZE = 8064, 6048
ROW = "| {} | {:.0f} MB | {:.0f} MB | {:.1f}x |"


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def write_photos(folder):
    """Write the photo in each format, on its side as a phone would, and the HEIC in tiles."""
    fresh = FreshApp(folder / "data")
    table = PIL.Image.fromarray(RealTable(fresh.print_tags()).frame().colour[..., ::-1])
    fresh.app.close()
    photo, exif = PIL.Image.new("RGB", SIZE, "grey"), PIL.Image.Exif()
    photo.paste(table.resize((SIZE[1], SIZE[1] * table.height // table.width)))
    exif[0x0112] = 6
    photo.save(folder / "photo.jpeg", exif=exif, quality=92)
    photo.save(folder / "photo.png", exif=exif, compress_level=1)
    photo.save(folder / "photo.avif", exif=exif, speed=10)
    heif = pillow_heif.from_bytes("RGB", SIZE, photo.tobytes())
    heif.save(folder / "photo.heic", exif=exif.tobytes(), tile_size=512, enc_params={"preset": "ultrafast"})
    return sorted(folder.glob("photo.*"))


def upload(path):
    with TemporaryDirectory() as folder:
        fresh = FreshApp(Path(folder))
        fresh.print_tags()
        fresh.app.start()
        ticket, before = LibraryClient(fresh.client).send("photo", path.read_bytes(), path.name), peak_megabytes()
        fresh.run("import-file", kind="photo", ticket=ticket)
        assert fresh.view("table")["is_found"]
        fresh.app.close()
    bitmap = SIZE[0] * SIZE[1] * 3 / 2**20
    print(ROW.format(path.suffix[1:].upper(), before, peak_megabytes(), (peak_megabytes() - before) / bitmap))


def main():
    print("| Format | Before | Peak | The rise, over the photo's bitmap |\n|---|---|---|---|", flush=True)
    with TemporaryDirectory() as folder:
        for path in write_photos(Path(folder)):
            subprocess.run([sys.executable, "-m", "benchmarks.uploads", path], check=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        upload(Path(sys.argv[1]))
    else:
        main()
