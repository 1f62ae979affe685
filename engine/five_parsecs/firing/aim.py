"""Works out whether a shot is allowed and what it needs (pages 13 and 19), for many places at once."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.view import View
from engine.play.rulings import Ruling
from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints
from engine.table.contact import touching
from engine.table.sight.eye_view import EyeView, blocked_view, eye_view
from engine.table.sight.hiders import Blocking, Hiders
from engine.table.sight.visibility import Sight
from engine.table.stances import Stances

POINT_BLANK = 3
CLOSE_RANGE = 6
AFAR = 12
OBSCURED = 0.25


class Restriction(Enum):
    """A reason why a shot is not allowed."""

    NO_SIGHT = auto()
    NO_GUN = auto()
    OUT_OF_RANGE = auto()
    BRAWLING = auto()
    STUNNED_AND_MOVED = auto()
    HELD_AND_MOVED = auto()
    RUSHED = auto()
    USED_BEFORE_MOVING = auto()
    FAILED_NERVE_ROLL = auto()
    FRIEND_IN_THE_WAY = auto()
    OPPONENT_TOO_CLOSE = auto()


@dataclass(frozen=True, eq=False)
class Firer:
    """A figure that is about to fire, from each of one or more places."""

    field: Battlefield
    combatant: Combatant
    places: Stances
    moved: Bools

    @classmethod
    def standing(cls, field: Battlefield, combatant: Combatant) -> "Firer":
        return cls(field, combatant, combatant.stance, np.array([combatant.profile.moved]))

    def view(self, targets: Stances, rows: Ints | slice = slice(None)) -> View:
        return View(self.field.scene, self.places[rows], targets, self.field.sight_rules(self.combatant))

    @cached_property
    def brawling(self) -> Ints:
        """For each place, the index of an opponent in base contact, or NOTHING."""
        found = np.full(len(self.places), NOTHING)
        for other, rows in self._opponents_within(1):
            found[rows[touching(self.field.scene, self.places[rows], other.stance)]] = other.index
        return found

    @cached_property
    def point_blank_opponent(self) -> Ints:
        """For each place, the index of a visible opponent within 3", or NOTHING."""
        found = np.full(len(self.places), NOTHING)
        for other, near in self._opponents_within(POINT_BLANK):
            if len(rows := near[found[near] == NOTHING]):
                found[rows[self.view(other.stance, rows).sight]] = other.index
        return found

    @cached_property
    def jammed(self) -> Bools:
        jammed = np.zeros(len(self.places), dtype=bool)
        for other in self.field.combatants:
            if (reach := other.profile.effect("jams_within")) and other.opposes(self.combatant):
                jammed |= self.places.range_to(other.stance) <= reach + EPSILON
        return jammed

    def _opponents_within(self, distance: float) -> list[tuple[Combatant, Ints]]:
        return [
            (other, rows)
            for other in self.field.near(self.places, distance)
            if other.opposes(self.combatant)
            and len(rows := np.flatnonzero(self.places.range_to(other.stance) <= distance + EPSILON))
        ]


class Aim:
    """The shots from a firer's places to its targets' places, pair by pair.

    A target is a figure's index, or NOTHING for an imagined figure. A ruling that it is in the open or in cover also
    allows a shot that the rules would refuse.
    """

    def __init__(
        self, firer: Firer, places: Stances, targets: Ints | int = NOTHING, ruling: Ruling | None = None
    ) -> None:
        self.firer, self._places, self._ruling = firer, places, ruling
        self.range = firer.places.range_to(places)
        self.targets: Ints = np.broadcast_to(targets, self.range.shape)
        self.view = firer.view(places)
        self.friend, self.screen = self._figures_in_the_way()
        self.sight = self.view.sight
        self.cover: Bools = self.view.cover | (self.sight & (self.screen != NOTHING))
        if ruling:
            self.sight = np.full_like(self.sight, ruling != "blocked")
            self.cover = np.full_like(self.cover, ruling == "in cover")

    @classmethod
    def at(cls, target: Combatant, firer: Firer) -> "Aim":
        return cls(firer, target.stance, target.index)

    @classmethod
    def at_each(cls, targets: Collection[Combatant], firer: Firer) -> Iterator["Aim"]:
        return (cls(firer, places, indices) for indices, places in firer.field.batches_by_shape(targets))

    def needed(self, cover: Bools | bool) -> Ints:
        """Return the number needed to hit, before modifiers."""
        options = self.firer.field.options
        in_the_open = np.where(self.range <= CLOSE_RANGE + EPSILON, options.hit_close, options.hit_open)
        return np.where(cover, options.hit_cover, in_the_open)

    def in_range(self, weapon: Weapon | None) -> Bools:
        reach = weapon.range if weapon and weapon.range else -1
        return self.range <= reach + EPSILON

    def modifiers(self, weapon: Weapon) -> dict[str, Floats]:
        """Return the amounts that are added to the hit die, by label."""
        firer, field, combatant = self.firer, self.firer.field, self.firer.combatant
        options = field.options
        is_steady = "stabilized" in weapon.traits or (combatant.is_enemy and options.enemies_ignore_heavy)
        house_rule = options.enemy_hit_bonus if combatant.is_enemy else options.player_hit_bonus
        on_the_move = np.array([*(other.is_on_the_move for other in field.combatants), False])
        amounts = {
            "Combat Skill": combatant.score("combat_skill"),
            "Heavy weapon after moving": -1 * firer.moved if weapon.is_heavy and not is_steady else 0,
            "The weapon": weapon.hit_bonus,
            "Sighting without moving": weapon.standing_bonus * ~firer.moved,
            "A sonic emitter is near": -1 * firer.jammed,
            f'Stealth beyond {AFAR}"': -field.effects("harder_to_hit_afar")[self.targets] * self._is_afar,
            "A shifting target": -(field.effects("harder_to_hit_moving") * on_the_move)[self.targets],
            "Overkill": options.overkill,
            "Your own modifier": house_rule + combatant.profile.hit_bonus,
        }
        return {name: np.broadcast_to(np.asarray(amount, float), self.range.shape) for name, amount in amounts.items()}

    @property
    def only_sixes_hit(self) -> Bools:
        return (self.firer.field.effects("only_sixes_hit_afar")[self.targets] > 0) & self._is_afar

    def restrictions(self, weapon: Weapon | None) -> dict[Restriction, Bools]:
        firer, profile, has_gun = self.firer, self.firer.combatant.profile, bool(weapon and weapon.is_gun)
        if self._ruling:
            return {Restriction.NO_SIGHT: ~self.sight, Restriction.NO_GUN: np.array([not has_gun])}
        balked = [other.index for other in firer.field.combatants if other.id in profile.balked]
        is_hit_and_run = bool(weapon and "hit and run" in weapon.traits)
        return {
            Restriction.NO_SIGHT: ~self.sight,
            Restriction.NO_GUN: np.array([not has_gun]),
            Restriction.OUT_OF_RANGE: ~self.in_range(weapon) & has_gun,
            Restriction.BRAWLING: (firer.brawling != NOTHING) & (not is_hit_and_run),
            Restriction.STUNNED_AND_MOVED: firer.moved & (profile.stun > 0),
            Restriction.HELD_AND_MOVED: firer.moved & profile.holding,
            Restriction.RUSHED: np.array([profile.rushed]),
            Restriction.USED_BEFORE_MOVING: firer.moved & is_hit_and_run,
            Restriction.FAILED_NERVE_ROLL: np.isin(self.targets, balked) & bool(weapon and "area" in weapon.traits),
            Restriction.FRIEND_IN_THE_WAY: self.friend != NOTHING,
            Restriction.OPPONENT_TOO_CLOSE: (firer.point_blank_opponent != NOTHING)
            & (self.range > POINT_BLANK + EPSILON),
        }

    def number(self, weapon: Weapon, cover: Bools | bool) -> Floats:
        """Return the number that the die must show, whether or not the shot is allowed."""
        number = self.needed(cover) - np.sum(list(self.modifiers(weapon).values()), axis=0)
        number = np.where(self.only_sixes_hit, np.maximum(number, 6), number)
        return np.asarray(np.minimum(number, 6) if self.firer.field.options.six_always_hits else number)

    def to_hit(self, weapon: Weapon | None) -> Floats:
        """Return the number that the die must show, or infinity where the shot is not allowed."""
        barred = np.any(
            np.broadcast_arrays(*self.restrictions(weapon).values(), np.zeros(len(self.range), bool)), axis=0
        )
        return np.where(barred, np.inf, self.number(weapon, self.cover) if weapon else np.inf)

    @property
    def _is_afar(self) -> Bools:
        return self.range > AFAR + EPSILON

    def eye_view(self, row: int) -> EyeView:
        """Show the target past the terrain and the other figures, from the spot that the verdict rests on."""
        field, view, rows = self.firer.field, self.view, np.array([row])
        hiders = Hiders(field.scene, field.combatants, Blocking.NEVER)
        firers, targets = (each[rows] for each in self.firer.places.paired_with(self._places))
        sight = Sight(hiders, firers, targets, hiders.mask(False, self._ends(rows)))
        if not view.sight[row]:
            return blocked_view(sight, 0, int(view.blocked.hider[row]))
        is_obscured = max(self.friend[row], self.screen[row]) != NOTHING
        return eye_view(sight, 0, hiders.mask(view.counted[row], False), from_the_centre=is_obscured)

    def _figures_in_the_way(self) -> tuple[Ints, Ints]:
        """Find a friend, and a figure that may be fired past, that each hide a quarter of the target (page 19)."""
        field, firer, seen = self.firer.field, self.firer.combatant, np.flatnonzero(self.view.sight)
        friend, screen = np.full((2, len(self.range)), NOTHING)
        if not len(seen):
            return friend, screen
        firers, targets = (each[seen] for each in self.firer.places.paired_with(self._places))
        sight = Sight(field.crowd, firers, targets, self._ends(seen))
        may_fire_past = np.array([each.opposes(firer) or firer.has_quarrelled_with(each) for each in field.combatants])
        for found, counted in ((friend, ~may_fire_past), (screen, may_fire_past)):
            _, figure, share = sight.hidden_from_the_centre(np.arange(len(seen)), counted)
            found[seen] = np.where(share >= OBSCURED, figure, NOTHING)
        return friend, screen

    def _ends(self, rows: Ints) -> Bools:
        """Mark the firer and the target among the figures, for each of the rows."""
        figures = np.arange(len(self.firer.field.combatants))
        return np.asarray((figures == self.firer.combatant.index) | (figures == self.targets[rows, None]))


def numbers_to_hit(
    field: Battlefield, firer: Combatant, guns: Collection[Weapon], among: Collection[Combatant] | None = None
) -> dict[Combatant, dict[Weapon, int]]:
    """Return the number to hit of each legal shot from where the firer stands, by target and gun, nearest first."""
    longest = max((gun.range for gun in guns), default=-1)
    ranges = field.ranges(firer)
    targets = [
        other
        for other in (field.opponents(firer) if among is None else among)
        if ranges[other.index] <= longest + EPSILON
    ]
    numbers: dict[Combatant, dict[Weapon, int]] = {target: {} for target in targets}
    for aim in Aim.at_each(targets, Firer.standing(field, firer)):
        for gun in guns:
            for index, number in zip(aim.targets, aim.to_hit(gun), strict=True):
                if np.isfinite(number):
                    numbers[field.combatants[index]][gun] = int(number)
    return {target: by_gun for target, by_gun in numbers.items() if by_gun}
