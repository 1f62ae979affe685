"""The whole collection as a kit file."""

import json

from engine.play.wording import counted
from engine.table.records import InputError
from server.decoding import decode
from server.files import about, check_for_play, parse
from server.workshop.workshop import Errand, Workshop
from vision.kit import Kit

BEFORE = "kit before the import"


def export_kit(workshop: Workshop) -> bytes:
    return json.dumps(workshop.kit.as_json(), indent=1, ensure_ascii=False).encode()


def import_kit(workshop: Workshop, contents: bytes, name: str) -> list[str]:
    with about(name):
        kit = parse(decode(contents), Kit)
    warnings: list[str] = []
    check_for_play(name, kit, kit.figures, workshop.session.rules, warnings.append)
    _swap_for(workshop, kit)
    miniatures = counted(sum(not figure.is_blank for figure in kit.figures), "miniature")
    return [f"The collection is now {miniatures} and {counted(len(kit.terrain), 'terrain piece')}.", *warnings[:10]]


def can_undo_import(workshop: Workshop) -> bool:
    return workshop.record(BEFORE, workshop.kit) is not workshop.kit


class UndoImport(Errand):
    def run(self, workshop: Workshop) -> None:
        if not can_undo_import(workshop):
            raise InputError("no kit has been imported")
        _swap_for(workshop, workshop.record(BEFORE, workshop.kit))


def _swap_for(workshop: Workshop, kit: Kit) -> None:
    workshop.keep(BEFORE, workshop.kit)
    workshop.change_table(kit, ())
