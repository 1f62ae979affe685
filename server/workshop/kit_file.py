"""The whole collection as a kit file."""

import json
from typing import Annotated, Literal

from pydantic import Field

from engine.play.marks import Frozen
from engine.play.wording import counted
from engine.table.records import InputError
from server.decoding import decode
from server.files import about, check_for_play, parse
from server.workshop.workshop import Errand, Workshop
from vision.kit import Kit

EARLIER, MOST_EARLIER = "earlier kits", 10


class EarlierKits(Frozen):
    """Those that imports have replaced, the latest first."""

    format: Literal["tablesight-kits/1"] = "tablesight-kits/1"
    kits: tuple[Kit, ...] = ()


def export_kit(workshop: Workshop) -> bytes:
    return json.dumps(workshop.kit.as_json(), indent=1, ensure_ascii=False).encode()


def import_kit(workshop: Workshop, contents: bytes, name: str) -> list[str]:
    with about(name):
        kit = parse(decode(contents), Kit)
    warnings: list[str] = []
    check_for_play(name, kit, kit.figures, workshop.session.rules, warnings.append)
    _swap_for(workshop, kit)
    return [f"The collection is now {_contents(kit)}.", *warnings[:10]]


def earlier_kits(workshop: Workshop) -> list[str]:
    return [_contents(kit) for kit in workshop.record(EARLIER, EarlierKits()).kits]


class UndoImport(Errand):
    number: Annotated[int, Field(ge=0)] = 0

    def run(self, workshop: Workshop) -> None:
        kits = workshop.record(EARLIER, EarlierKits()).kits
        if self.number >= len(kits):
            raise InputError("there is no such earlier kit")
        _swap_for(workshop, kits[self.number])


def _contents(kit: Kit) -> str:
    miniatures = counted(sum(not figure.is_blank for figure in kit.figures), "miniature")
    return f"{miniatures} and {counted(len(kit.terrain), 'terrain piece')}"


def _swap_for(workshop: Workshop, kit: Kit) -> None:
    earlier = (workshop.kit, *workshop.record(EARLIER, EarlierKits()).kits)
    others = [each for each in earlier if each.as_json() != kit.as_json()]
    workshop.keep(EARLIER, EarlierKits(kits=tuple(others[:MOST_EARLIER])))
    workshop.change_table(kit, ())
