"""Making the figures of a new unit."""

from collections.abc import Iterator
from typing import Any

from engine.play.catalogue import Catalogue, Listed, entries_of, read_data
from engine.play.facts import Set
from engine.play.state import State
from engine.squads.arrivals import Recruits, unused_id
from engine.squads.troops import UnitType
from engine.table.pieces import Figure, Side
from engine.tactics.options import Options
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES, Lifeform, Rank, of_rank
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.units import Unit

COLOURS: dict[Side, str] = {"player": "Blue", "enemy": "Red"}
PACK = 5


class Template(Listed):
    called: str = ""
    type: UnitType = "squad"
    points: int = 0
    is_a_specialist: bool = False
    extra_speed: int = 0
    all: dict[str, Any] = {}
    figures: tuple[dict[str, Any], ...]


class Force(Listed):
    units: tuple[str, ...]


def _of_vehicles_and_creatures() -> Iterator[Template]:
    for each in VEHICLES:
        called = each.name if each.name[1].isupper() else each.name[0].lower() + each.name[1:]
        figure = {"vehicle": each.name, "base_mm": each.base_mm, "height": each.height}
        yield Template(name=each.name, called=called, type="vehicle", points=each.points, figures=(figure,))
    for beast in (each for each in LIFEFORMS if each.is_a_creature):
        is_solitary = beast.kill_points != 1
        figure = {
            "species": beast.name,
            "base_mm": beast.base_mm,
            "height": beast.height,
            "count": 1 if is_solitary else PACK,
        }
        yield Template(
            name=beast.name, called=beast.name, type="individual" if is_solitary else "squad", figures=(figure,)
        )


TEMPLATES = Catalogue(
    "unit", [*entries_of(Template, read_data(__package__, "units.toml")), *_of_vehicles_and_creatures()]
)
FORCES = Catalogue("force", entries_of(Force, read_data(__package__, "forces.toml")))
SPECIES = Catalogue("species", (each for each in LIFEFORMS if not each.is_a_creature))


def unit_count(name: str) -> float:
    """Page 62."""
    return sum(0.5 if TEMPLATES[part].type == "individual" else 1 for part in name.split("+"))


def points_of(name: str, species: str) -> int:
    parts = [TEMPLATES[part] for part in name.split("+")]
    fields = [
        figure for part in parts if part.type != "vehicle" for figure in _figures(part, LIFEFORMS[species], False)
    ]
    return sum(part.points for part in parts) + sum(
        of_rank(LIFEFORMS[each["species"]].points, each["rank"]) for each in fields
    )


def recruit(state: State, name: str, species: str, side: Side, **extras: Any) -> Recruits:
    template, options = TEMPLATES[name], Options.of(state.table)
    label = unused_id(state, f"{COLOURS[side]} {template.called or template.name.lower()}")
    is_larger = (
        options.six_figure_squads and side == "enemy" and template.type == "squad" and not template.is_a_specialist
    )
    figures = []
    for number, fields in enumerate(_figures(template, LIFEFORMS[species], is_larger), 1):
        listed = VEHICLES[fields["vehicle"]] if "vehicle" in fields else LIFEFORMS[fields["species"]]
        rank: Rank = fields["rank"]
        fields |= {score: of_rank(value, rank) for score, value in listed.as_printed.items() if options.misprints}
        if template.extra_speed:
            fields["speed"] = of_rank(listed.speed, rank) + template.extra_speed
        is_alone = template.type in ("individual", "vehicle")
        own = label if is_alone else f"{label} {fields.pop('title', f'no. {number}')}"
        placed = {
            "id": own,
            "side": side,
            "unit": label,
            "at": (0, 0),
            "elevation": 0,
            "heading": 180 * (side == "enemy"),
        }
        figure = Figure.model_validate(fields | extras | placed)
        figures.append(figure if is_alone else figure.model_copy(update={"sign": figure.sign or _sign(figure)}))
    matters = template.type != "individual" or bool({"hero", "leader"} & {*Profile.of(figures[0]).abilities})
    record = {
        "side": side,
        "type": template.type,
        "members": [each.id for each in figures],
        "points": points_of(name, species),
        "worth": int(matters),
    }
    return Recruits(label, Set(unit=label, values=record), figures)


def _figures(template: Template, species: Lifeform, is_larger: bool) -> Iterator[dict[str, Any]]:
    for number, entry in enumerate(template.figures, 1):
        fields: dict[str, Any] = {"species": species.name, "rank": "military"} | template.all | entry
        total = fields.pop("count", 1) + (is_larger and number == len(template.figures))
        yield from (dict(fields) for _ in range(total))


def _sign(figure: Figure) -> str | None:
    profile = Profile.of(figure)
    return (
        "S" if profile.rank == "sergeant" else next((arm.weapon.sign for arm in profile.arms if arm.weapon.sign), None)
    )


def replacements(state: State, unit: Unit, wanted: int | None) -> list[Figure]:
    """Its own casualties, or for a number of them, plain troopers."""
    fallen = [each for each in state.removed if each.id in unit.markers.members]
    if wanted is not None:
        plain = next(
            (each for each in (*fallen, *(one.figure for one in unit.troopers)) if not each.sign), unit.lead.figure
        )
        fallen = [plain.model_copy(update={"id": unused_id(state, f"{unit.id} recruit"), "name": None})][:wanted]
    return [each.model_copy(update={"miniature": None, "stun": 0, "at": unit.lead.figure.at}) for each in fallen]
