"""The creation of a new unit's figures."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.play.facts import Set
from engine.play.state import State
from engine.play.wording import that_hold
from engine.squads.arrivals import NewUnit, unused_id
from engine.squads.call_signs import call_sign
from engine.squads.troops import Away
from engine.table.pieces import Figure, Miniature, Side
from engine.table.pieces import Unit as UnitRecord
from engine.tactics.armies.designs import Design, Fields
from engine.tactics.options import Options
from engine.tactics.progress import Progress
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES, of_rank
from engine.tactics.troops.profile import NO_VEHICLE, Profile
from engine.tactics.troops.units import Deployment, Markers, Unit

ORDINARY_VEHICLE = "APC"
COLOURS: dict[Side, str] = {"player": "Blue", "enemy": "Red"}
WAITING: dict[Deployment, Away] = {
    "conventional": "in reserve",
    "active reserve": "in reserve",
    "concealed": "concealed",
}


def recruit(
    state: State,
    design: Design,
    side: Side,
    miniatures: Sequence[Miniature] = (),
    *,
    is_weakened: bool = False,
    most: int | None = None,
) -> NewUnit:
    """Create a unit from a design. It takes the miniatures that the design names, unless other figures have them."""
    template, options = design.template, Options.of(state.table)
    kind = template.called or template.name.lower()
    unit_id = unused_id(state, design.name or f"{COLOURS[side]} {kind}")
    called = call_sign(state.table, side) if Progress.of(state).has_call_signs and not design.name else None
    is_alone = template.type in ("individual", "vehicle")
    is_a_line_squad = template.type == "squad" and template.element != "specialist"
    is_larger = options.six_figure_squads and side == "enemy" and is_a_line_squad
    off_the_table = (each.miniature for unit in state.table.units for each in Markers.of(unit).waiting)
    taken = {*off_the_table, *(each.miniature for each in state.table.figures)}
    free = {each.id: each for each in miniatures if each.id not in taken}
    figures = []
    soldiers = design.figures(is_larger - (is_weakened and not is_alone))
    for number, fields in enumerate(soldiers[-most:] if most else soldiers):
        if model := free.get(design.miniatures[number]) if number < len(design.miniatures) else None:
            fields |= {"miniature": model.id, **model.body}
        fields |= _as_printed(fields) if options.misprints else {}
        if is_weakened and template.type == "vehicle":
            fields["kill_points"] = max(Profile.model_validate(fields).kill_points - 1, 1)
        title = None if is_alone else fields.pop("title", None)
        own = unit_id if is_alone else f"{unit_id} {title or f'no. {number + 1}'}"
        if called:
            fields["name"] = f"{called} {kind if is_alone else title or number + 1}"
        place = {"at": (0, 0), "elevation": 0, "heading": 180 if side == "enemy" else 0}
        figure = Figure.model_validate(fields | {"id": own, "side": side, "unit": unit_id} | place)
        figures.append(figure if is_alone else figure.model_copy(update={"sign": figure.sign or _sign(figure)}))
    rules = Profile.of(figures[0]).abilities
    record: dict[str, Any] = {
        "side": side,
        "type": template.type,
        "members": [each.id for each in figures],
        "points": design.points,
        "worth": int(template.type != "individual" or bool({"hero", "leader"} & {*rules})),
    }
    if called:
        record["name"] = f"{called} {kind}"
    traits = {"is_a_specialist": template.element == "specialist", "hidden": "deploy hidden" in rules}
    return NewUnit(unit_id, Markers.set(unit_id, "", **record, **dict.fromkeys(that_hold(traits), True)), figures)


def hull(figure: Miniature, unit: UnitRecord | None) -> dict[str, Any]:
    name = Profile.of(figure).vehicle
    if name == NO_VEHICLE and not (unit and Markers.of(unit).type == "vehicle"):
        return {}
    return VEHICLES[ORDINARY_VEHICLE if name == NO_VEHICLE else name].model_dump(include={"base_mm", "height"})


def waiting(new_unit: NewUnit, method: Deployment, **markers: Any) -> Iterator[Set]:
    """Record a new unit as off the table, until its method of deployment brings it on."""
    yield from new_unit.in_reserve
    markers |= {"deployment": method, "is_secret": method == "concealed" and new_unit.figures[0].side == "enemy"}
    given = {key: each for key, each in markers.items() if each}
    yield Markers.set(new_unit.id, away=WAITING.get(method, "on its way"), **given)


def _as_printed(fields: Fields) -> Fields:
    listed = VEHICLES[fields["vehicle"]] if "vehicle" in fields else LIFEFORMS[fields["species"]]
    return {score: of_rank(value, fields["rank"]) for score, value in listed.as_printed.items()}


def _sign(figure: Figure) -> str | None:
    profile = Profile.of(figure)
    signs = (arm.weapon.sign for arm in profile.arms if arm.weapon.sign)
    return "S" if profile.rank == "sergeant" else next(signs, None)


def replacements(state: State, unit: Unit, wanted: int | None) -> list[Figure]:
    """Return figures to refill a unit: its own casualties, or a plain trooper if a number is `wanted`."""
    fallen = [each for each in state.removed if each.id in unit.markers.members]
    if wanted is not None:
        everyone = *fallen, *(each.figure for each in unit.combatants)
        plain = next((each for each in everyone if not each.sign), unit.lead.figure)
        own = unused_id(state, f"{unit.id} recruit")
        name = own.replace(unit.id, unit.label[:60], 1) if Progress.of(state).has_call_signs else None
        fallen = [plain.model_copy(update={"id": own, "name": name})][:wanted]
    return [each.model_copy(update={"miniature": None, "stun": 0, "at": unit.lead.figure.at}) for each in fallen]
