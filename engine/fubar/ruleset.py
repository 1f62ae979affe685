"""FUBAR's implementation of `RuleSet`."""

from collections.abc import Collection, Iterable, Mapping

from engine.fubar.ai.planning import next_unit, orders_for
from engine.fubar.armies.catalogue import READY_MADE
from engine.fubar.audit import audit
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.damage import destroyed
from engine.fubar.firing.declaring import look_between
from engine.fubar.firing.measuring import measurement
from engine.fubar.muster.recruiting import hull, raise_an_army
from engine.fubar.muster.setting_up import BOOK
from engine.fubar.options import Options
from engine.fubar.orders import Action
from engine.fubar.progress import Progress
from engine.fubar.stand_in import stand_in
from engine.fubar.tablet import inspection, overlays, unit_forms
from engine.fubar.tablet.forms import FORMS, links
from engine.fubar.tablet.standing import standing
from engine.fubar.troops.profile import Profile
from engine.fubar.troops.units import COLOURS, SIDE_OF, Markers
from engine.fubar.turns import sequence
from engine.play.asks import Procedure
from engine.play.catalogue import one_of
from engine.play.facts import Fact
from engine.play.forms import FormHandler
from engine.play.looks import Look
from engine.play.ruleset import Measurement, Order, RuleSet
from engine.play.state import State
from engine.squads.deciding import named_actor
from engine.squads.trips import as_ordered
from engine.squads.wrecks import wrecks
from engine.table.pieces import Figure, Table
from engine.table.records import InputError

ACTION_WORDS: dict[Action, str] = {"shoot": "fire", "charge": "melee", "move": "none", "done": "none"}


class Fubar(RuleSet):
    name = "fubar"
    title = "FUBAR"
    profile = Profile
    other_fields = (*Markers.model_fields,)
    options = Options
    forms: Mapping[str, FormHandler] = FORMS

    next_step = staticmethod(sequence.next_step)
    standing = staticmethod(standing)
    badges = staticmethod(inspection.badges)
    controls = staticmethod(inspection.controls)
    inspect = staticmethod(inspection.inspect)
    hull = staticmethod(hull)
    sheet = staticmethod(unit_forms.sheet)
    filled_in = staticmethod(unit_forms.filled_in)
    links = staticmethod(links)
    preview = staticmethod(overlays.preview)
    threats = staticmethod(overlays.threats)
    what_if = staticmethod(overlays.what_if)
    stand_in = staticmethod(stand_in)
    audit = staticmethod(audit)

    def as_casualty(self, state: State, victim: Figure) -> Iterable[Fact]:
        field = Battlefield.on(state.table)
        if (combatant := field.combatant(victim.id)).is_a_vehicle:
            return destroyed(field, combatant)
        return super().as_casualty(state, victim)

    def left_as_terrain(self, table: Table) -> Collection[str]:
        return wrecks(table).keys()

    def restored(self, figure: Figure) -> Figure:
        return figure.model_copy(update={"moved": False, "suppressed": False, "pinned": 0})

    def may_lie_down(self, figure: Figure) -> bool:
        return Profile.of(figure).suppressed

    def are_alike(self, one: Figure, other: Figure) -> bool:
        if one.unit is None or (one.unit, one.upright_base, one.sign) != (other.unit, other.upright_base, other.sign):
            return False
        first, second = (Profile.of(each).model_dump(exclude={"moved", "acted", "scaled"}) for each in (one, other))
        return first == second

    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement:
        field = Battlefield.from_a_file(table)
        return measurement(field, field.named(source), field.named(target), weapon)

    def look(self, table: Table, figure: str, target: str) -> Look:
        field = Battlefield.on(table)
        firer, unit = field.combatant(figure), field.unit_with(target)
        if firer in unit.combatants:
            raise InputError(f"{firer.label!r} cannot be measured against its own unit")
        return look_between(field, firer, unit)

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        """Return the AI's order for a unit, as if it had passed its activation roll on the first turn."""
        field = Battlefield.from_a_file(table)
        waiting = [each for each in field.units("enemy") if not each.has_acted]
        chosen = named_actor(field, actor, waiting) or next_unit(field, waiting)[0]
        field = Battlefield.on((state := overlays.as_if_activated(table, chosen.id)).table)
        orders = orders_for(state, unit := field.unit_of(chosen.lead))
        plan = orders.fire_plan(field)
        yield from ()
        return Order(
            actor=unit.id,
            action=ACTION_WORDS.get(orders.actions[-1], orders.actions[-1]),
            target=orders.target,
            weapon=max(plan.shots, key=lambda shot: shot.worth).weapon.name if plan and plan.shots else None,
            moves=as_ordered(unit, orders.trips),
            summary=orders.summary(field),
            directions=orders.directions(field),
            reasons=orders.reasons,
        )

    def opening(self, table: Table, scenario: str | None) -> Iterable[Fact]:
        """Set up a simulated battle.

        The scenario is a ready-made army for both sides. A side that the table already has is kept.
        """
        state, field = State(table), Battlefield.from_a_file(table)
        army = READY_MADE[one_of("army", READY_MADE, scenario)] if scenario else None
        wanted = [colour for colour in COLOURS[:2] if not field.forces(SIDE_OF[colour])]
        if army is None:
            return [Progress.set(stage="muster", to_roll=wanted, has_call_signs=True)]
        facts: list[Fact] = [Progress.set(has_call_signs=True)]
        for colour in wanted:
            facts += raise_an_army(state.after(facts), BOOK, army, colour)
        return [*facts, Progress.set(stage="muster")]
