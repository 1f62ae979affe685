"""Gives the commands files that are past each limit, in a process that may have 1 GB of data, and times the refusals.

The baseline is measuring a shot on the example table. The exit status is 1 unless every file is refused for its limit.
"""

import json
import math
import resource
import struct
import sys
import time
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from server.cli import main as tablesight

MEMORY = 1_000_000_000
EXAMPLE = Path(__file__).parents[1] / "docs/examples/table.json"
TABLE = json.loads(EXAMPLE.read_text())
ROUND = {"id": "tank", "kind": "block"}
MEASURE = "measure", "--from", "mara", "--to", "pirate"
TAGS, SHOW = ("tags", "--dictionary", "DICT_4X4_100"), ("replay", "show")


def table(**fields):
    return json.dumps(TABLE | fields).encode()


def replay(log):
    heading = json.dumps({"format": "tablesight-replay/1", "rules": "five-parsecs", "seed": 1, "start": TABLE})
    return heading[:-1].encode() + b', "log": [' + log + b"]}"


def png(side):
    def chunk(kind, contents):
        return struct.pack(">I", len(contents)) + kind + contents + struct.pack(">I", zlib.crc32(kind + contents))

    heading = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + heading + chunk(b"IDAT", zlib.compress(bytes(side))) + chunk(b"IEND", b"")


def ring(points):
    return [[18 + 9 * math.cos(math.tau * n / points), 18 + 9 * math.sin(math.tau * n / points)] for n in range(points)]


def many(piece, count):
    return [piece | {"id": f"piece {n}"} for n in range(count)]


def excesses():
    """Each with its command, its contents or else its size, and words that the refusal must have."""
    yield "A table of 4 GB", MEASURE, 4_000_000_000, "5 MB"
    yield "100,000 levels of nesting", MEASURE, b"[" * 100_000, "32"
    yield "20,000 figures", MEASURE, table(figures=many(TABLE["figures"][0], 20_000)), "500"
    yield "20,000 terrain pieces", MEASURE, table(terrain=many(TABLE["terrain"][0], 20_000)), "300"
    yield (
        "An outline of 50,000 points",
        MEASURE,
        table(terrain=[TABLE["terrain"][1] | {"outline": ring(50_000)}]),
        "200",
    )
    yield "A table a mile wide", MEASURE, table(size=[63_360, 36]), "144"
    yield "A photo of 4 GB", TAGS, 4_000_000_000, "100 MB"
    yield "A photo of 2,500 megapixels", TAGS, png(50_000), "80"
    yield "A replay of 4 GB", SHOW, 4_000_000_000, "100 MB"
    yield "A replay of 10,000,000 values", SHOW, replay(b"[]," * 10_000_000 + b"[]"), "2,000,000"
    yield "A replay of 100,000 entries", SHOW, replay(b",".join([b'{"cause": "begin"}'] * 100_000)), "20,000"


def timed(command, path):
    began = time.process_time()
    result = CliRunner().invoke(tablesight, [*command, str(path)], catch_exceptions=False)
    return result, 1000 * (time.process_time() - began)


def main():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    baseline, faults = [timed(MEASURE, EXAMPLE)[1] for _ in range(3)][-1], []
    print("| File | Refused in | Against measuring a shot |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "file"
        for name, command, contents, limit in excesses():
            with path.open("wb") as file:
                file.truncate(contents) if isinstance(contents, int) else file.write(contents)
            result, ms = min((timed(command, path) for _ in range(2)), key=lambda each: each[1])
            print(f"| {name} | {ms:.0f} ms | {ms / baseline:.1f} |")
            if result.exit_code != 2 or limit not in result.stderr.replace(str(path), ""):
                faults.append(f"{name}: {result.stderr[:300]}")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
