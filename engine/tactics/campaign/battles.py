"""From the briefing to the table, and back with the result."""

from collections.abc import Iterable, Iterator

from engine.play.facts import Fact, Set, advance
from engine.play.forms import Desk
from engine.play.sides import RESULTS
from engine.play.state import State
from engine.play.wording import counted, listed
from engine.table.records import InputError
from engine.tactics.armies.designs import Enlisted
from engine.tactics.campaign.records import Report
from engine.tactics.campaign.war import War
from engine.tactics.muster.setting_up import Muster
from engine.tactics.muster.tally import lost, roll_call
from engine.tactics.progress import Advantage, Asset, Progress
from engine.tactics.scenarios.skirmish import unfit_for_a_skirmish

PICKED_BEFOREHAND = 7


def insist_on_a_battle(war: War) -> None:
    if war.step != "battle" or war.report:
        raise InputError("the campaign is not waiting for a battle")


def fielded(war: War) -> list[Enlisted]:
    """A Skirmish takes those that it has room for, in the roster's order."""
    fit = {each.id: each for each in war.living if each.is_fit and each.id not in war.briefing.benched}
    if war.briefing.scenario.kind == "Skirmish":
        units = list[Enlisted]()
        for each in (*(war.enlisted(each, ()) for each in fit.values()), *war.briefing.extras):
            units += [] if unfit_for_a_skirmish([*units, each]) else [each]
        return units
    units, carriers = [], set[str | None]()
    for veteran in sorted(fit.values(), key=lambda each: each.design.template.type == "vehicle"):
        if veteran.id not in carriers:
            units.append(unit := war.enlisted(veteran, fit.keys() - carriers))
            carriers.add(unit.carrier.roster if unit.carrier else None)
    return [*units, *war.briefing.extras]


def roster_ids(units: Iterable[Enlisted]) -> tuple[str, ...]:
    return tuple(part.roster for unit in units for part in unit.parts if part.roster)


def support_of(war: War) -> tuple[str, ...]:
    return war.briefing.support[: war.advantages.get("Battle Support", 0)]


def opening(desk: Desk) -> Iterator[Fact]:
    insist_on_a_battle(war := War.of(desk.state))
    if not (units := fielded(war)):
        raise InputError("no unit is fit for this battle")
    briefing, support = war.briefing, support_of(war)
    muster = Muster(
        yours=tuple(units),
        theirs=briefing.theirs,
        enemy_species=war.enemy_species,
        scenario=briefing.scenario,
        miniatures=desk.crew,
        support=tuple(Asset(side="player", name=each, needs=PICKED_BEFOREHAND) for each in support),
    )
    place = f", {war.own_zone.name}" if war.own_zone else ""
    yield Set(table=True, values={"options": war.settings})
    yield muster.begun
    yield advance(campaign=f"{war.name[:40]}, turn {war.turn}{place}"[:80], advantages=advantages_left(war))


def advantages_left(war: War) -> dict[Advantage, int]:
    """Once the Support that was picked beforehand is paid for."""
    return war.advantages | {"Battle Support": war.advantages.get("Battle Support", 0) - len(support_of(war))}


def debrief(desk: Desk, battle: State) -> Iterator[Fact]:
    """Options that were changed at the table stay so."""
    insist_on_a_battle(war := War.of(desk.state))
    progress = Progress.of(battle)
    if not progress.campaign:
        raise InputError("that battle has been taken back to before the campaign set it up; enter its result instead")
    if not progress.result:
        raise InputError("that battle is not over")
    units, losses = roll_call(battle, "player"), lost(battle, "player", is_over=False)
    took_part = tuple(dict.fromkeys(each.roster for each in units.values() if each.roster))
    survivors = {each.roster for unit, each in units.items() if unit not in losses}
    war.report = Report(
        result=progress.result,
        victory_points=progress.victory_points,
        fielded=took_part,
        destroyed=tuple(each for each in took_part if each not in survivors),
    )
    war.advantages = {name: min(held, progress.advantages.get(name, held)) for name, held in war.advantages.items()}
    war.settings = battle.table.options
    return war.facts_since(desk.state, summary(war, war.report))


def summary(war: War, report: Report) -> str:
    destroyed = [each.name for each in war.living if each.id in report.destroyed]
    points = "" if report.victory_points is None else f" You have {counted(report.victory_points, 'victory point')}."
    return f"{RESULTS[report.result]}{points}{f' Destroyed: {listed(destroyed)}.' * bool(destroyed)}"
