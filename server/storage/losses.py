"""Reports the battles and campaigns that have lost progress through damage to the database."""

import secrets
import sqlite3
from collections.abc import Iterable
from typing import Literal

from engine.play.wording import counted
from engine.table.records import Frozen
from server.storage.battle_index import TITLE

Kind = Literal["battle", "campaign"]

MAX_NAMED = 5
QUERIES: dict[Kind, str] = {
    "battle": f"""
        SELECT id, {TITLE}, head, json_extract(card, '$.standing.round')
        FROM (
            SELECT id, name, head, opened, is_listed, binned, iif(json_valid(card), card, '{{}}') AS card FROM battles
        )
    """,
    "campaign": """
        SELECT id, coalesce(json_extract(readable, '$.name'), 'Campaign ' || id), head, json_extract(readable, '$.turn')
        FROM (SELECT *, iif(json_valid(heading), heading, '{}') AS readable FROM campaigns)
    """,
}
IS_LISTED: dict[Kind, str] = {"battle": "is_listed AND binned IS NULL", "campaign": "NOT is_binned"}


class Position(Frozen):
    kind: Kind
    id: int
    name: str
    head: int
    stage: int | None
    """A battle's round, or a campaign's turn."""


def position_of(connection: sqlite3.Connection, kind: Kind, number: int) -> Position | None:
    """Read one battle's or campaign's position, unless it is deleted or has not been started."""
    return next(iter(_positions(connection, kind, f"{IS_LISTED[kind]} AND id = ?", number)), None)


def latest_positions(connection: sqlite3.Connection, limit: int) -> list[Position]:
    """Read the positions of that many battles and as many campaigns, the last opened first."""
    return [
        position
        for kind, is_listed in IS_LISTED.items()
        for position in _positions(connection, kind, f"{is_listed} ORDER BY opened DESC LIMIT ?", limit)
    ]


def report_losses(connection: sqlite3.Connection, expected: Iterable[Position]) -> list[str]:
    """Mark in its list each battle and campaign that is short of its expected position, and describe the losses.

    Of two positions for the same one, the later counts.
    """
    wanted = {(each.kind, each.id): each for each in expected}.values()
    campaigns_first = sorted(wanted, key=lambda each: (each.kind == "battle", -each.id))
    losses = [loss for each in campaigns_first if (loss := _report(connection, each))]
    if len(losses) > MAX_NAMED:
        return [*losses[:MAX_NAMED], f"{counted(len(losses) - MAX_NAMED, 'other')} lost some or all too."]
    return losses


def _report(connection: sqlite3.Connection, expected: Position) -> str | None:
    subject = f"The {expected.kind} “{expected.name}”"
    actual = next(iter(_positions(connection, expected.kind, "id = ?", expected.id)), None)
    if actual is None:
        return f"{subject} is lost."
    if actual.head >= expected.head:
        return None
    unit = "round" if expected.kind == "battle" else "turn"
    if expected.stage and expected.stage != actual.stage:
        loss = f"went back from {unit} {expected.stage} to {f'{unit} {actual.stage}' if actual.stage else 'its start'}"
    else:
        loss = f"lost its last {'moves' if expected.kind == 'battle' else 'steps'}"
    _mark(connection, expected, f"{loss} when the database was damaged")
    return f"{subject} {loss}."


def _mark(connection: sqlite3.Connection, position: Position, loss: str) -> None:
    """Write the loss into what the list shows, which the next save of that battle or campaign replaces."""
    if position.kind == "battle":
        statement = "UPDATE battles SET card = json_set(card, '$.damage', ?) WHERE id = ?"
        connection.execute(statement, (f"It {loss}", position.id))
    else:
        connection.execute(
            "UPDATE campaigns SET revision = ?,"
            " heading = json_set(heading, '$.summary', json_extract(heading, '$.summary') || ?) WHERE id = ?",
            (secrets.token_hex(8), f" · It {loss}", position.id),
        )


def _positions(connection: sqlite3.Connection, kind: Kind, clause: str, value: int) -> list[Position]:
    rows = connection.execute(f"{QUERIES[kind]} WHERE {clause}", (value,))
    return [Position(kind=kind, id=id_, name=name, head=head, stage=stage) for id_, name, head, stage in rows]
