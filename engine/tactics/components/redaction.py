"""Removes a battle's secrets: concealed units, hidden things and the enemy's Support.

It works on plain values, as a replay from a file may hold some that the rules' models would refuse.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from engine.play.facts import Fact, Rolled, Set
from engine.play.log import Entry
from engine.play.model_cache import ByIdentity
from engine.play.state import State
from engine.table.pieces import Table
from engine.tactics.components.calls import SECRETS
from engine.tactics.turns.calls import CALLS
from engine.tactics.turns.observation import SECRET_TEST

SECRET_ROLLS = {"hiding", "hideout", "peril", SECRET_TEST}
SECRET_VALUES = {"hidden_mines", "hidden_items"}
SECRET_CALLS = [name for name, call in CALLS.items() if call.group == SECRETS]


def public_state(state: State) -> State:
    secret = _secret_units(state.table)
    return replace(
        state,
        table=_without_secret_units(ByIdentity(state.table)) if secret else state.table,
        removed=tuple(each for each in state.removed if (each.unit or each.id) not in secret),
        values=_public_values(state.values, secret),
    )


def public_entry(entry: Entry, before: State, after: State) -> Entry:
    """Return a log entry without its secrets.

    A unit that comes out of hiding gets its whole record first, and one that goes into hiding loses it.
    """
    was_secret, secret = _secret_units(before.table), _secret_units(after.table)
    revealed = was_secret - secret & {each.id for each in after.table.units}
    edits = tuple(_public_facts(entry.facts[: entry.edits], secret))
    facts = [
        *edits,
        *(Set(unit=each.id, values=each.as_json()) for each in before.table.units if each.id in revealed),
        *_public_facts(entry.facts[entry.edits :], secret),
    ]
    if any(each.id in secret - was_secret for each in before.table.units):
        facts.append(Set(table=True, values={"units": [each.as_json() for each in public_state(after).table.units]}))
    return entry.model_copy(update={"facts": tuple(facts), "edits": len(edits)})


def is_a_secret_step(state: State) -> bool:
    return _is_a_secret_call(state.values.get("pending"))


def _secret_units(table: Table) -> set[str]:
    return {each.id for each in table.units if each.extras.get("is_secret")}


@lru_cache(maxsize=4)
def _without_secret_units(key: ByIdentity[Table]) -> Table:
    """Return the table without its secret units. The copy is cached, so that caches keyed on it still hit."""
    table, secret = key.thing, _secret_units(key.thing)
    return table.model_copy(update={"units": tuple(each for each in table.units if each.id not in secret)})


def _public_facts(facts: Iterable[Fact], secret: Collection[str]) -> Iterator[Fact]:
    for fact in facts:
        match fact:
            case Rolled() if fact.key in SECRET_ROLLS:
                continue
            case Set(unit=str(unit)) if unit in secret:
                continue
            case Set(table=True, values={"units": units}):
                known = [each for each in _records(units) if not each.get("is_secret")]
                yield fact.model_copy(update={"values": fact.values | {"units": known}})
            case Set(figure=None, unit=None, table=False):
                values = _public_values(fact.values, secret)
                if values or fact.text:
                    yield fact.model_copy(update={"values": values})
            case _:
                yield fact


def _public_values(values: Mapping[str, Any], secret: Collection[str]) -> dict[str, Any]:
    public = {name: value for name, value in values.items() if name not in SECRET_VALUES}
    if _is_a_secret_call(public.get("pending")):
        del public["pending"]
    if isinstance(hideouts := public.get("hideouts"), dict):
        public["hideouts"] = {unit: place for unit, place in hideouts.items() if unit not in secret}
    if "support" in public:
        public["support"] = [each for each in _records(public["support"]) if each.get("side") == "player"]
    if isinstance(scenario := public.get("scenario"), dict):
        public["scenario"] = _public_scenario(scenario)
    if isinstance(muster := public.get("muster"), dict):
        public["muster"] = _public_muster(muster)
    return public


def _is_a_secret_call(pending: object) -> bool:
    if not isinstance(pending, dict):
        return False
    return pending.get("call") in SECRET_CALLS or (pending.get("call"), pending.get("side")) == ("support", "enemy")


def _public_scenario(scenario: dict[str, Any]) -> dict[str, Any]:
    public = {name: value for name, value in scenario.items() if name != "enemy_support"}
    if isinstance(perils := public.get("perils"), list):
        public["perils"] = [each for each in perils if each != "hidden minefield"]
    return public


def _public_muster(muster: dict[str, Any]) -> dict[str, Any]:
    """Return the muster without the enemy's list. Enemy units that are not concealed have their own records."""
    public = dict(muster)
    if isinstance(muster.get("theirs"), list):
        public["theirs"] = []
    if isinstance(scenario := muster.get("scenario"), dict):
        public["scenario"] = _public_scenario(scenario)
    return public


def _records(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
