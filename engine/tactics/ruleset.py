"""The rule set through which the application plays Tactics."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from engine.play.asks import Procedure
from engine.play.catalogue import one_of
from engine.play.dice import dry_run
from engine.play.facts import Fact
from engine.play.forms import HEADING_SEPARATOR, FormHandler
from engine.play.game import Now
from engine.play.looks import Look
from engine.play.ruleset import Measurement, Order, RuleSet
from engine.play.sides import SIDES
from engine.play.state import State
from engine.squads.deciding import named_actor
from engine.squads.wrecks import wrecks
from engine.table.pieces import Figure, Table
from engine.tactics.ai.orders import next_unit, plan_for
from engine.tactics.armies.designs import Enlisted
from engine.tactics.armies.kinds import FORCES
from engine.tactics.audit import audit
from engine.tactics.battlefield import Battlefield
from engine.tactics.components import redaction
from engine.tactics.components.secrets import secrets
from engine.tactics.firing.casualties import casualty
from engine.tactics.firing.declaring import look_between
from engine.tactics.firing.measuring import measurement, nearest_pair, shot_at
from engine.tactics.muster.recruiting import hull
from engine.tactics.muster.setting_up import ANY, BY_COUNT, ON_THE_TABLE
from engine.tactics.options import Options
from engine.tactics.progress import Muster
from engine.tactics.scenarios.goals import GOAL_RULES
from engine.tactics.scenarios.scenario import KINDS, MISSIONS, Kind, Scenario
from engine.tactics.stand_in import stand_in
from engine.tactics.tablet import inspection, overlays, unit_forms
from engine.tactics.tablet.forms import FORMS, links, offers
from engine.tactics.tablet.standing import standing
from engine.tactics.terrain_fields import Chemical, Light, VehicleAccess
from engine.tactics.troops.profile import Profile, Sheet
from engine.tactics.troops.units import Markers
from engine.tactics.turns import activation, sequence


class Tactics(RuleSet):
    name = "tactics"
    title = "Five Parsecs: Tactics"
    profile = Profile
    other_fields = *Markers.model_fields, *VehicleAccess.model_fields, *Light.model_fields
    options = Options
    forms: Mapping[str, FormHandler] = FORMS
    chemical_fields = Chemical
    has_secrets = True

    next_step = staticmethod(sequence.next_step)
    standing = staticmethod(standing)
    badges = staticmethod(inspection.badges)
    controls = staticmethod(inspection.controls)
    inspect = staticmethod(inspection.inspect)
    hull = staticmethod(hull)
    sheet = staticmethod(unit_forms.sheet)
    filled_in = staticmethod(unit_forms.filled_in)
    links = staticmethod(links)
    offers = staticmethod(offers)
    secrets = staticmethod(secrets)
    public_state = staticmethod(redaction.public_state)
    public_entry = staticmethod(redaction.public_entry)
    is_a_secret_step = staticmethod(redaction.is_a_secret_step)
    preview = staticmethod(overlays.preview)
    threats = staticmethod(overlays.threats)
    what_if = staticmethod(overlays.what_if)
    stand_in = staticmethod(stand_in)
    audit = staticmethod(audit)

    def as_casualty(self, state: State, victim: Figure) -> Iterable[Fact]:
        field = Battlefield.on(state.table)
        combatant = field.combatant(victim.id)
        return *casualty(field, combatant), field.unit_of(combatant).set(has_losses=True)

    def left_as_terrain(self, table: Table) -> Collection[str]:
        return wrecks(table).keys()

    def restored(self, figure: Figure) -> Figure:
        return figure.model_copy(update={"moved": False, "is_spent": False})

    def may_lie_down(self, figure: Figure) -> bool:
        return Profile.of(figure).suppressed

    def are_alike(self, one: Figure, other: Figure) -> bool:
        if one.unit is None or (one.unit, one.upright_base) != (other.unit, other.upright_base):
            return False
        fields = {*Sheet.model_fields, "stun", "fired", "overheated"}
        return Profile.of(one).model_dump(include=fields) == Profile.of(other).model_dump(include=fields)

    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement:
        field = Battlefield.from_a_file(table)
        return measurement(shot_at(field, *nearest_pair(field, field.named(source), field.named(target)), weapon))

    def look(self, table: Table, figure: str, target: str) -> Look:
        field = Battlefield.on(table)
        return look_between(field, field.combatant(figure), field.combatant(target))

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        return dry_run(partial(_next_order, actor=actor), Battlefield.from_a_file(table).table)

    def opening(self, table: Table, scenario: str | None) -> Iterable[Fact]:
        """Begin one of the book's scenarios, or a battle for one objective.

        A side that is already on the table is kept.
        """
        Battlefield.from_a_file(table)
        yours, theirs = (any(each.side == side for each in table.figures) for side in SIDES)
        played = _named(scenario)
        # Several secondary objectives need a character on each side.
        platoon = tuple(Enlisted.named(each, "Human") for each in FORCES["Rifle platoon"].units)
        own, opposing = (platoon, platoon) if played.kind == "Battle" and played.goals else (ANY, BY_COUNT)
        yield Muster(
            yours=ON_THE_TABLE if yours else own, theirs=ON_THE_TABLE if theirs else opposing, scenario=played
        ).begun


def _named(name: str | None) -> Scenario:
    """Return the scenario with that name.

    An objective of a Skirmish or an Evolving Objective is played in that scenario, and any other in a Battle.
    """
    families: dict[str, Kind] = {"Skirmish": "Skirmish", "Evolving": "Evolving Objective"}
    known: dict[str, Scenario] = {
        **{each: Scenario(kind=each) for each in KINDS[:-1]},
        **{each: Scenario(mission=each) for each in MISSIONS},
        **{
            each.replace(HEADING_SEPARATOR, " "): Scenario(
                kind=families.get(each.partition(HEADING_SEPARATOR)[0], "Battle"),
                goals=(each,),
                charges=12 if "Demolish" in each else 0,
            )
            for each in GOAL_RULES
        },
    }
    return known[one_of("scenario", known, (name or "Battle").replace("&", "and"))]


def _next_order(now: Now, actor: str | None) -> Procedure[Order]:
    """Plan the AI's next order, taking the table to be at the start of a phase."""
    field = Battlefield.of(now)
    waiting = [each for each in field.units("enemy") if not (each.has_acted or each.markers.crewless)]
    unit = named_actor(field, actor, waiting) or next_unit(field, waiting, 0)
    yield from activation.begin(now, unit)
    return (yield from plan_for(now, unit)).as_order(field.table)
