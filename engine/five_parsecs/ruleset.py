"""The Five Parsecs implementation of `RuleSet`."""

from collections.abc import Iterable, Mapping

from engine.five_parsecs.ai.orders import plan_activation
from engine.five_parsecs.audit import audit
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import casualty
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.muster.forces import Muster
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.stand_in import stand_in
from engine.five_parsecs.tablet import figure_forms, inspection, maps, overlays
from engine.five_parsecs.tablet.forms import FORMS, links
from engine.five_parsecs.tablet.standing import standing
from engine.five_parsecs.turns import sequence, stars
from engine.play.asks import Procedure
from engine.play.facts import Fact, Set
from engine.play.fields import checked_fields
from engine.play.forms import FormHandler
from engine.play.looks import Look
from engine.play.ruleset import Inspection, Measurement, Order, RuleSet
from engine.table.pieces import Table
from engine.table.records import InputError


class FiveParsecs(RuleSet):
    name = "five-parsecs"
    title = "Five Parsecs From Home"
    profile = Profile
    options = Options
    forms: Mapping[str, FormHandler] = FORMS

    next_step = staticmethod(sequence.next_step)
    standing = staticmethod(standing)
    offers = staticmethod(stars.duck_offers)
    as_casualty = staticmethod(casualty)
    restored = staticmethod(stars.restored)
    badges = staticmethod(inspection.badges)
    controls = staticmethod(inspection.controls)
    sheet = staticmethod(figure_forms.sheet)
    filled_in = staticmethod(figure_forms.filled_in)
    links = staticmethod(links)
    preview = staticmethod(overlays.preview)
    threats = staticmethod(maps.threats)
    what_if = staticmethod(overlays.what_if)
    stand_in = staticmethod(stand_in)
    audit = staticmethod(audit)

    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement:
        return _shot(table, source, target, weapon).measurement()

    def look(self, table: Table, figure: str, target: str) -> Look:
        return _shot(table, figure, target, None).look()

    def inspect(self, table: Table, figure: str, weapon: str | None) -> Inspection:
        field = Battlefield(table)
        return inspection.inspect(field, field.combatant(figure), weapon)

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        plan = yield from plan_activation(table, actor)
        return plan.as_order()

    def opening(self, table: Table, scenario: str | None) -> Iterable[Fact]:
        """Make the edit that starts a simulated battle. The scenario names an opposition.

        A side that is already on the table is kept, except that a scenario replaces the enemy.
        """
        sides = {figure.side for figure in table.figures}
        yield Set(table=True, values={"options": table.options | checked_fields({"referee": False}, Options)})
        if scenario or len(sides) < 2:
            muster = Muster(
                crew=None if "player" in sides else 5, opposition=OPPOSITIONS[scenario] if scenario else None
            )
            yield Progress.set(phase="muster", muster=muster)


def _shot(table: Table, source: str, target: str, weapon: str | None) -> Shot:
    field = Battlefield(table)
    firer = field.combatant(source)
    if firer is field.combatant(target):
        raise InputError(f"{source!r} cannot be measured against itself")
    return Shot(field, firer, field.combatant(target), firer.profile.weapon(weapon))
