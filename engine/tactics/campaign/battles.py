"""Sets up a campaign's battle, and records its result."""

from collections.abc import Iterable, Iterator

from engine.campaign.rules import BATTLE_UNDONE, NO_BATTLE_DUE
from engine.play.facts import Fact, Set
from engine.play.forms import FormContext
from engine.play.sides import RESULTS
from engine.play.state import State
from engine.play.wording import counted, listed, shortened
from engine.table.pieces import Figure, Table
from engine.table.records import InputError
from engine.tactics.armies.designs import Enlisted
from engine.tactics.campaign.records import Report, Veteran
from engine.tactics.campaign.war import Step, War
from engine.tactics.muster.fielded_units import lost, units_fielded
from engine.tactics.options import Options
from engine.tactics.progress import Advantage, Asset, Muster, Progress
from engine.tactics.scenarios.scenario import unfit_for_a_skirmish
from engine.tactics.troops.units import Markers

PICKED_BEFOREHAND = 7
AROUND_A_BATTLE: tuple[Step, ...] = "battle", "command"
"""The steps that the campaign may be at during a battle, as the player can go back to spend points."""


def require_a_battle(war: War) -> None:
    if war.step != "battle" or war.report:
        raise InputError(NO_BATTLE_DUE)


def fielded(war: War) -> list[Enlisted]:
    """Return the units for the next battle. A Skirmish takes those that it has room for, in the roster's order."""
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


def opening(context: FormContext) -> Iterator[Fact]:
    require_a_battle(war := War.of(context.state))
    if not (units := fielded(war)):
        raise InputError("no unit is fit for this battle")
    briefing, support = war.briefing, support_of(war)
    muster = Muster(
        yours=tuple(units),
        theirs=briefing.theirs,
        enemy_species=war.enemy_species,
        scenario=briefing.scenario,
        miniatures=context.crew,
        support=tuple(Asset(side="player", name=each, needs=PICKED_BEFOREHAND) for each in support),
    )
    place = war.own_zone.name if war.own_zone else briefing.scenario.title
    yield Set(table=True, values={"options": war.settings})
    yield muster.begun
    yield Progress.set(
        campaign=shortened(f"{shortened(war.name, 40)}, battle {war.fights + 1}: {place}", 80),
        advantages=advantages_left(war),
    )


def advantages_left(war: War) -> dict[Advantage, int]:
    """Return the advantages that remain once the Support that was picked beforehand is paid for."""
    return war.advantages | {"Battle Support": war.advantages.get("Battle Support", 0) - len(support_of(war))}


def subject_of(figure: Figure, table: Table) -> str | None:
    return next((Markers.of(unit).roster for unit in table.units if unit.id == figure.unit), None)


def debrief(context: FormContext, at_set_up: State, battle: State) -> Iterator[Fact]:
    """Record the result, and what the battle changed: advantages used, and options."""
    war, before = War.of(context.state), War.of(at_set_up)
    if war.step not in AROUND_A_BATTLE or war.report:
        raise InputError(NO_BATTLE_DUE)
    progress = Progress.of(battle)
    if not progress.campaign:
        raise InputError(BATTLE_UNDONE)
    if not progress.result:
        raise InputError("that battle is not over")
    units, losses = units_fielded(battle, "player"), lost(battle, "player", is_over=False)
    rostered = dict.fromkeys(each.roster for each in units.values() if each.roster)
    took_part = tuple(each for each in rostered if _is_the_same_unit(before.units.get(each), war.units.get(each)))
    survivors = {each.roster for unit, each in units.items() if unit not in losses}
    war.report = Report(
        result=progress.result,
        victory_points=progress.victory_points,
        fielded=took_part,
        destroyed=tuple(each for each in took_part if each not in survivors),
        scenario=progress.scenario.kind,
    )
    used = {name: max(held - progress.advantages.get(name, held), 0) for name, held in before.advantages.items()}
    war.advantages = {name: max(held - used.get(name, 0), 0) for name, held in war.advantages.items()}
    war.adopt_options(Options.of(at_set_up.table), Options.of(battle.table))
    return war.facts_since(context.state, summary(war, war.report))


def _is_the_same_unit(sent: Veteran | None, now: Veteran | None) -> bool:
    """Tell whether it is still on the roster. A replacement has the old unit's id, but must not share its fate."""
    if not (sent and now) or (now.may_refit and not sent.may_refit):
        return False
    return (sent.design.kind, sent.design.species) == (now.design.kind, now.design.species)


def summary(war: War, report: Report) -> str:
    destroyed = [each.name for each in war.living if each.id in report.destroyed]
    points = "" if report.victory_points is None else f" You have {counted(report.victory_points, 'victory point')}."
    losses = f" Destroyed: {listed(destroyed)}." if destroyed else ""
    return f"{RESULTS[report.result]}{points}{losses}"
