"""The roster and the maps, on screen and to print."""

from collections.abc import Iterator

from engine.campaign.rules import Chip, Heading, Hex, Panel, Tile, link_to
from engine.play.forms import FormContext, Printout, Section
from engine.play.state import State
from engine.play.wording import counted, first_that_holds, listed, that_hold
from engine.table.grouping import grouped
from engine.table.pieces import Side
from engine.tactics.armies.cards import cards, scores_of
from engine.tactics.armies.designs import Enlisted
from engine.tactics.campaign.maps import neighbours
from engine.tactics.campaign.operations import ENDINGS
from engine.tactics.campaign.records import Operation, Region, Special, Veteran
from engine.tactics.campaign.sequence import STEP_LIST
from engine.tactics.campaign.spending import ADVANTAGES, PROMOTIONS
from engine.tactics.campaign.war import War
from engine.tactics.campaign.zones import OWNERS
from engine.tactics.troops.profile import Profile

HOLDERS: dict[Side | None, str] = {"player": "Yours", "enemy": "The enemy's", None: "Neutral"}
SPECIALS: dict[Special, str] = {
    "none": "",
    "Defensible": "Its holder rolls an extra Combat Die while its Defense lasts.",
    "Critical": "Losing it costs 1 more Cohesion, and taking it while it is neutral gains 1.",
    "Urban": "Losing it costs 1 more Cohesion, and fighting here is never inconclusive.",
    "Resource": "Its holder rolls each turn to add 1 to an army.",
    "Inhospitable": "No army here is stronger than 2.",
}


def heading(state: State) -> Heading:
    war = War.of(state)
    return STEP_LIST.heading(war, war.step, f"{counted(len(war.living), 'unit')}, {war.points} CP")


def panels(context: FormContext) -> Iterator[Panel]:
    war = War.of(context.state)
    operations = list(war.operations.values()) if war.terms.has_operations else []
    yield Panel(title="", tiles=(_headquarters(war), *(_operation(war, each) for each in operations)))
    for operation in war.ongoing or operations[-1:]:
        hexes = tuple(_hex(war, each) for each in war.regions_of(operation))
        link = link_to("new-region", "Add a region", operation.id)
        yield Panel(title=operation.name if len(war.operations) > 1 else "", tiles=(), hexes=hexes, links=(link,))
    platoons = list(grouped(sorted(war.units.values(), key=lambda each: each.platoon), lambda each: each.platoon))
    links = link_to("unit", "Add a unit"), link_to("visitor", "A character arrives from Five Parsecs")
    for number, units in enumerate(platoons or [[]], 1):
        title = f"Platoon {number}" if len(platoons) > 1 else "The roster"
        tiles = tuple(_unit(war, each) for each in units)
        yield Panel(title=title, tiles=tiles, links=links if number >= len(platoons) else ())


def printout(context: FormContext) -> Printout:
    war = War.of(context.state)
    held = [f"{name} x{number}" for name, number in war.advantages.items() if number]
    lines = [
        " · ".join([counted(war.points, "Campaign Point"), *held]),
        *(f"{each.name}: {listed(_conditions(each)).lower()}." for each in war.units.values() if _conditions(each)),
    ]
    roster = cards(
        f"{war.name}, turn {war.turn}", lines, (Enlisted(design=each.design, roster=each.id) for each in war.living)
    )
    maps = (
        Section(
            title=f"{each.name}: Cohesion {each.cohesion['player']} to {each.cohesion['enemy']}",
            columns={"Region": 1, "How it stands": 3, "Borders": 3},
            rows=tuple(
                (one.name, _hex(war, one).detail, ", ".join(near.name for near in neighbours(war, one)))
                for one in war.regions_of(each)
            ),
        )
        for each in war.ongoing
    )
    return roster.model_copy(update={"sections": (*roster.sections, *maps)})


def _headquarters(war: War) -> Tile:
    advantages = (
        Chip(
            subject=name,
            label=f"{name.removeprefix('Battle ')} x{war.advantages.get(name, 0)}",
            detail=f"{words} It costs {price} CP.",
            is_faded=not war.advantages.get(name),
        )
        for name, (price, words) in ADVANTAGES.items()
    )
    scores = {"CP": war.points, "Army points": sum(each.design.points for each in war.living), "Battles": war.fights}
    return Tile(
        subject="books",
        label="Headquarters",
        form="books",
        scores={name: str(each) for name, each in scores.items()},
        chips=tuple(advantages),
        links=(link_to("terms", "Campaign rules"),),
    )


def _operation(war: War, operation: Operation) -> Tile:
    cohesion = operation.cohesion
    scores = {"Your Cohesion": cohesion["player"], "Theirs": cohesion["enemy"], "Zones": len(war.zones(operation))}
    return Tile(
        subject=operation.id,
        label=operation.name,
        form="operation",
        scores={name: str(each) for name, each in scores.items()},
        badges=(ENDINGS[operation.result].capitalize(),) if operation.result else (),
        detail="" if operation.result else "A side loses the war when its Cohesion runs out.",
        is_faded=bool(operation.result),
    )


def _hex(war: War, region: Region) -> Hex:
    special = {"Defensible": f"Defense {region.defense}", "none": ""}.get(region.special, region.special)
    is_the_focus = region.is_a_zone and region.id in [each.focus for each in war.operations.values()]
    roles = {"Your force": region is war.own_zone, "Focus": is_the_focus}
    points = [f"{OWNERS[side]} Player Battle Points: {held:g}." for side, held in region.points.items() if held]
    links = [each.name for each in neighbours(war, region) if region.is_linked_to(each)]
    detail = [
        f"{HOLDERS[region.holder]}.",
        region.strengths if region.is_a_zone else "",
        "Your force is here." if region is war.own_zone else "",
        *points,
        f"{special}. {SPECIALS[region.special]}" if special else "",
        f"It also borders {listed(links)}." if links else "",
    ]
    return Hex(
        subject=region.id,
        label=region.name,
        detail=" ".join(filter(None, detail)),
        form="region",
        column=region.column,
        row=region.row,
        side=region.holder,
        lines=tuple(filter(None, [region.score if region.is_a_zone else "", first_that_holds(roles), special]))[:2],
        is_contested=region.is_a_zone,
    )


def _conditions(veteran: Veteran) -> tuple[str, ...]:
    resting = f"Out for {counted(veteran.rest, 'battle')}"
    return that_hold({"Lost": veteran.is_lost, resting: veteran.rest, "Weakened": veteran.is_weakened})


def _unit(war: War, veteran: Veteran) -> Tile:
    design, carrier = veteran.design, war.enlisted(veteran).carrier
    figures = design.figures()
    scores = scores_of(Profile.model_validate(figures[-1]))
    weapons = dict.fromkeys(
        arm.weapon.name.partition(",")[0] for each in figures for arm in Profile.model_validate(each).carried
    )
    parts = [
        f"{design.species} {design.kind.lower()}" if design.template.type != "vehicle" else design.kind,
        counted(design.points, "point"),
        counted(veteran.battles, "battle") if veteran.battles else "",
        f"rides in {carrier.label}" if carrier else "",
    ]
    return Tile(
        subject=veteran.id,
        label=veteran.name,
        detail=f"{', '.join(filter(None, parts))}. {', '.join(weapons)}{'.' if weapons else ''}",
        form="unit",
        scores={name: scores[name] for name in list(scores)[:5]},
        badges=(*_conditions(veteran), *design.skills, *(each for each in design.options if each in PROMOTIONS)),
        miniature=next(iter(design.miniatures), None),
        takes_a_portrait=True,
        is_faded=not veteran.is_fit,
    )
