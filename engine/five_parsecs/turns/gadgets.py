"""The items that a player chooses to use (pages 22, 30 and 52). `items.toml` says which item has which use."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import stun
from engine.five_parsecs.combat.random_moves import teleport
from engine.five_parsecs.combat.volley import NERVE_NEEDS
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.items import Item, Use
from engine.five_parsecs.figures.profile import GUEST, figure_fields
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import POINT_BLANK, Firer
from engine.five_parsecs.firing.shot import BLAST_RADIUS
from engine.five_parsecs.muster.characters import roll_character
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.turns.activations import OTHER_ACTION, FigureAction
from engine.five_parsecs.turns.picking_points import BACK, pick_point, pick_point_near
from engine.five_parsecs.turns.stars import pick_an_entrance, reinforce
from engine.five_parsecs.turns.terrain_items import cut_through, cuttable, fling, raise_a_wall
from engine.play.asks import Choose, Option, Procedure
from engine.play.dice import one_die, random_direction
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.wording import listed
from engine.table.arrays import EPSILON, NOTHING
from engine.table.records import Point

FRIEND_COMES_ON = 6


class ItemUse(NamedTuple):
    run: Callable[[Now, Combatant], Procedure[bool]]
    """The procedure that uses the item, which returns False if the player backs out."""
    in_activation: Callable[[Battlefield, Combatant], object] = lambda field, user: True
    at_round_start: bool = False
    depends_on_place: bool = False


def activation_item_actions(field: Battlefield, combatant: Combatant) -> Iterator[FigureAction]:
    """List the items and grenades that a figure can use in its own activation."""
    for item, use in _usable(combatant):
        if use.in_activation(field, combatant):
            run = partial(_use, combatant.id, item, use)
            yield FigureAction(f"Use the {item.name}", run, item.summary, commits_move=use.depends_on_place)
    for weapon in dict.fromkeys(combatant.profile.usable_weapons):
        may_throw = "dazzling" in weapon.traits and combatant.may_fight and weapon.name not in combatant.profile.balked
        if may_throw and Firer.standing(field, combatant).brawling[0] == NOTHING:
            run = partial(_dazzle, combatant.id, weapon)
            yield FigureAction(f"Throw {weapon.name}", run, f'Stuns all within {BLAST_RADIUS}"')


def round_start_item_actions(field: Battlefield) -> Iterator[FigureAction]:
    for combatant in field.combatants:
        for item, use in _usable(combatant):
            if use.at_round_start and combatant.is_player_controlled:
                run = partial(_use, combatant.id, item, use)
                yield FigureAction(f"{combatant.label}: use the {item.name}", run, item.summary)


def _usable(combatant: Combatant) -> list[tuple[Item, ItemUse]]:
    return list({item.name: (item, USES[item.use]) for item in combatant.profile.items if item.use}.values())


def _use(figure: str, item: Item, use: ItemUse, now: Now) -> Procedure[None]:
    user = Battlefield.of(now).combatant(figure)
    if (yield from use.run(now, user)) and now().table.has(figure):
        yield user.using(item.name, f"{user.label} has used the {item.name}.")


def _boost(now: Now, user: Combatant) -> Procedure[bool]:
    yield user.set(stun=0, boosted=True)
    return True


def _take(now: Now, user: Combatant) -> Procedure[bool]:
    yield from ()
    return True


def _sight_warning(field: Battlefield, user: Combatant, point: Point) -> str:
    at = np.array([point])
    is_seen = field.view(user, user.stance.elsewhere(at, field.scene.surface_at(at))).sight[0]
    return "" if is_seen else f"{user.label} cannot see that place."


def _displace(now: Now, user: Combatant) -> Procedure[bool]:
    warning_for = partial(_sight_warning, Battlefield.of(now), user)
    point = yield from pick_point(f"Tap a place that {user.label} can see.", warning_for)
    if point is None:
        return False
    distance = yield from one_die("distance", "How many inches does the displacer miss by?", user.figure)
    dx, dy = yield from random_direction()
    yield user.set(f'The displacer misses the spot by {distance}".', moved=True)
    yield from teleport(now, user.id, (point[0] + distance * dx, point[1] + distance * dy))
    return True


def _distract(now: Now, user: Combatant) -> Procedure[bool]:
    opponents = {other.id: other for other in Battlefield.of(now).opponents(user)}
    options = (Option(key=f"at:{key}", label=other.label, figure=key) for key, other in opponents.items())
    reply = yield from Choose(key="distract", prompt="Who is distracted?", options=(*options, BACK))
    if victim := opponents.get(reply.partition(":")[2]):
        yield victim.set(f"{victim.label} will not act this turn.", paralysed=True)
    return victim is not None


def _freeze(now: Now, user: Combatant, *, this_turn_only: bool) -> Procedure[bool]:
    for other in Battlefield.of(now).opponents(user):
        if not (this_turn_only and other.profile.acted):
            yield other.set(paralysed=True)
    return True


def _call_a_friend(now: Now, user: Combatant) -> Procedure[bool]:
    die = yield from one_die("friend", f"{user.label}'s friend comes on a 6.", user.figure, FRIEND_COMES_ON)
    yield Note(text=f"A {die}: {user.label}'s friend {'is here' if die >= FRIEND_COMES_ON else 'does not come'}.")
    if die >= FRIEND_COMES_ON:
        entrance = yield from pick_an_entrance(now)
        sheet = Progress.of(now()).friend or (yield from roll_character("military"))
        yield from reinforce(now, user.side, entrance, sheet | figure_fields(role=GUEST))
    return True


def _throw_warning(field: Battlefield, thrower: Combatant, point: Point) -> str:
    close = [each for each in field.opponents(thrower) if thrower.range_to(each) <= POINT_BLANK + EPSILON]
    is_pressed = Firer.standing(field, thrower).point_blank_opponent[0] != NOTHING
    if is_pressed and all(each.outline.distance(np.array(point)) > BLAST_RADIUS + EPSILON for each in close):
        return f'{thrower.label} must attack someone within {POINT_BLANK}".'
    return _sight_warning(field, thrower, point)


def _dazzle(figure: str, weapon: Weapon, now: Now) -> Procedure[None]:
    thrower = Battlefield.of(now).combatant(figure)
    warning_for = partial(_throw_warning, Battlefield.of(now), thrower)
    point = yield from pick_point_near(thrower, weapon.range, f"Tap where {thrower.label} throws it.", warning_for)
    if point is None:
        return
    field = Battlefield.of(now)
    caught = [other for other in field.combatants if other.outline.distance(np.array(point)) <= BLAST_RADIUS + EPSILON]
    if friends := listed([other.label for other in caught if other.id != figure and thrower.cares_for(other)]):
        die = yield from one_die(
            "nerve", f"It would catch {friends}. Roll {NERVE_NEEDS}+ to dare it.", thrower.figure, NERVE_NEEDS
        )
        if die < NERVE_NEEDS:
            text = f"{thrower.label} rolls {die}, and dares not throw it so near {friends}."
            yield thrower.set(text, balked=[*thrower.profile.balked, weapon.name])
            return
        yield Note(text=f"{thrower.label} rolls {die}, and dares to throw it so near {friends}.")
    yield thrower.set(attacked_with=[weapon.name])
    blast = Area.of(shapely.Point(point).buffer(BLAST_RADIUS), "blast", "")
    yield Note(text=f"{thrower.label} throws one of the {weapon.name}.", marks=(blast,))
    yield thrower.using(weapon.name)
    for other in caught:
        yield from stun(now, other.id)


def _cut(now: Now, user: Combatant) -> Procedure[bool]:
    yield from cut_through(Battlefield.of(now), user)
    yield user.set(attacked_with=[OTHER_ACTION])
    return True


USES: dict[Use, ItemUse] = {
    "boost": ItemUse(_boost),
    "take": ItemUse(_take, at_round_start=True),
    "displace": ItemUse(_displace, lambda field, user: user.may_move, depends_on_place=True),
    "raise a wall": ItemUse(raise_a_wall, depends_on_place=True),
    "fling": ItemUse(fling, depends_on_place=True),
    "cut": ItemUse(
        _cut, lambda field, user: user.may_move and user.may_fight and cuttable(field, user), depends_on_place=True
    ),
    "distract": ItemUse(_distract, lambda field, user: False, at_round_start=True),
    "call a friend": ItemUse(_call_a_friend, at_round_start=True),
    "paralyse": ItemUse(partial(_freeze, this_turn_only=False), at_round_start=True),
    "stop time": ItemUse(
        partial(_freeze, this_turn_only=True),
        lambda field, user: not all(other.profile.acted for other in field.opponents(user)),
        at_round_start=True,
    ),
}
