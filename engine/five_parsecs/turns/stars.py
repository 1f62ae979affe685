"""Offers the Stars of the Story that can be used in a battle, once each (page 6)."""

from collections.abc import Iterator
from functools import partial

import shapely

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import Profile, Sheet, figure_fields
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import Restriction
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.muster.characters import roll_character
from engine.five_parsecs.muster.new_figures import new_figure
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress, fallen, spend_star
from engine.five_parsecs.turns.activations import BETWEEN_ACTIVATIONS, FigureAction
from engine.five_parsecs.turns.attacks import resolve_attack
from engine.five_parsecs.turns.picking_points import pick_point
from engine.play.asks import Procedure
from engine.play.facts import Add
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.ruleset import Offer
from engine.play.state import State
from engine.table.pieces import Figure, Side
from engine.table.records import Point
from engine.table.resting import at_rest

ARRIVAL_DEPTH = 6


def restored(figure: Figure) -> Figure:
    """Reset a casualty that returns to the table. If it fell during its own activation, it counts as having acted."""
    profile = Profile.of(figure)
    acted = profile.acted or profile.moved or bool(profile.attacked_with)
    return figure.model_copy(update=BETWEEN_ACTIVATIONS | figure_fields(fell=None, acted=acted))


def duck_offers(state: State) -> Iterator[Offer]:
    """Offer to bring back the crew's latest casualty, until the crew tests morale in that round."""
    progress = Progress.of(state)
    for figure, profile in fallen(state, "player")[-1:]:
        is_in_time = profile.fell == progress.round and "player" not in progress.tested and not progress.is_settled
        if Options.of(state.table).star_ducked and is_in_time:
            back = at_rest(state.table, restored(figure), figure.elevation).model_copy(update=figure_fields(stun=0))
            facts = Add(figure=back, text=f"{figure.label} ducked at the right time."), spend_star(state, "star_ducked")
            yield Offer(key="ducked", label=f"★ {figure.label} ducked at the right time", facts=facts)


def mate_actions(field: Battlefield) -> Iterator[FigureAction]:
    def run(now: Now) -> Procedure[None]:
        if point := (yield from pick_an_entrance(now)):
            yield spend_star(now(), "star_mate")
            yield from reinforce(now, "player", point, (yield from roll_character("low-tech")))

    if field.options.star_mate:
        yield FigureAction("★ Did you ever meet my mate?", run, "A new character joins")


def pick_an_entrance(now: Now) -> Procedure[Point | None]:
    table = shapely.box(0, 0, *now().table.size)
    rim = table.difference(table.buffer(-ARRIVAL_DEPTH))

    def warning_for(point: Point) -> str:
        return "" if shapely.intersects_xy(rim, *point) else f'That is not within {ARRIVAL_DEPTH}" of an edge.'

    point = yield from pick_point("Tap where the newcomer arrives.", warning_for, Area.of(rim, "deployment", ""))
    return point if point and now().table.holds(point) else None


def reinforce(now: Now, side: Side, at: Point | None, sheet: Sheet) -> Procedure[None]:
    figure = new_figure(now(), sheet, side, at)
    yield Add(figure=figure, text=f"{figure.label} joins the fight.")


def berserk_actions(combatant: Combatant, weapon: Weapon) -> Iterator[FigureAction]:
    if combatant.options.star_berserk and not combatant.is_enemy and combatant.may_fight and not weapon.uses:
        run = partial(_berserk, combatant.id, weapon)
        yield FigureAction("★ Berserk mode", run, f"The {weapon.name} at every target in sight")


def _berserk(figure: str, weapon: Weapon, now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    yield spend_star(now(), "star_berserk", f"{field.combatant(figure).label} goes berserk.")
    for target in field.opponents(field.combatant(figure)):
        if now().table.has(target.id):
            field = Battlefield.of(now)
            shot = Shot(field, field.combatant(figure), field.combatant(target.id), weapon)
            if shot.restrictions == [Restriction.OPPONENT_TOO_CLOSE]:
                shot = shot.ruled("in cover" if shot.is_in_cover else "in the open")
            if shot.to_hit is not None:
                yield from resolve_attack(now, Volley(shot))
