"""Measures one shot and explains it."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import AFAR, CLOSE_RANGE, POINT_BLANK, Aim, Firer, Restriction
from engine.five_parsecs.firing.odds import HitEffect, HitRoll, hit_kind_of
from engine.five_parsecs.firing.view import Cause
from engine.play.looks import Look, Sightline
from engine.play.marks import Line
from engine.play.ruleset import Measurement
from engine.play.rulings import Ruling, verdict_of
from engine.play.wording import counted, how_hidden, inches, listed, percent
from engine.table.arrays import EPSILON, NOTHING, Floats
from engine.table.sight.causes import SightCauses
from engine.table.sight.doubt import doubt_about, nudged, nudges, with_terrain_in_doubt

BLAST_RADIUS = 2

SIGHT_REASONS = {
    Cause.BEYOND_VISIBILITY: 'No sight: {firer} can see only {limit:g}".',
    Cause.HIDDEN: "No sight: the {piece} hides {target} completely.",
    Cause.FAR_BEYOND: 'No sight: {target} is {inches} beyond the {piece}, and sight ends {depth}" after crossing it.',
    Cause.FAR_PAST_EDGE: 'No sight: {target} is {inches} past the edge of the {piece}, and sight ends after {depth}".',
    Cause.DEEP_INSIDE: 'No sight: the line runs {inches} inside the {piece}, and sight ends after {depth}".',
    Cause.STANDS_IN: "Cover: {target} is in the {piece}.",
    Cause.BEHIND: "Cover: the line crosses the {piece}.",
    Cause.PARTLY_HIDDEN: "Cover: {target} is {hidden} by the {piece}.",
    Cause.AT_CORNER: "Cover: {target} touches a corner of the {piece}.",
    Cause.OWN_TERRAIN: 'The {piece} is ignored, as {firer} is within {own}" of it.',
}
RESTRICTION_LABELS = {
    Restriction.NO_SIGHT: "no sight",
    Restriction.NO_GUN: "not a gun",
    Restriction.OUT_OF_RANGE: "out of range",
    Restriction.BRAWLING: "must Brawl",
    Restriction.STUNNED_AND_MOVED: "Stunned",
    Restriction.HELD_AND_MOVED: "held, then moved",
    Restriction.RUSHED: "moved too fast",
    Restriction.USED_BEFORE_MOVING: "not after moving",
    Restriction.FAILED_NERVE_ROLL: "friends too near",
    Restriction.FRIEND_IN_THE_WAY: "friend in the way",
    Restriction.OPPONENT_TOO_CLOSE: "nearer opponent",
}


class Shot:
    """One figure's shot at another.

    Row 0 of its aim is the shot itself. The other rows move one figure or the other slightly, to find close calls.
    """

    def __init__(
        self,
        field: Battlefield,
        firer: Combatant,
        target: Combatant,
        weapon: Weapon | None,
        ruling: Ruling | None = None,
        *,
        is_alone: bool = False,
    ) -> None:
        """The terrain in doubt is tried for the target's whole side at once, unless this shot `is_alone`."""
        self.field, self.firer, self.target, self.weapon, self.ruling = field, firer, target, weapon, ruling
        self._is_alone = is_alone
        firers, targets = nudged(firer.stance, target.stance, nudges(firer.figure, target.figure))
        self._aim = aim = Aim(
            Firer(field, firer, firers, np.array([firer.profile.moved])), targets, target.index, ruling
        )
        self.restrictions = [restriction for restriction, holds in aim.restrictions(weapon).items() if holds[0]]
        self._verdicts = _verdicts(aim, weapon)
        self.to_hit = None if self.restrictions else int(self._verdicts[0, -1])

    @cached_property
    def _is_close_by_figures(self) -> bool:
        return bool((self._verdicts != self._verdicts[0]).any())

    @cached_property
    def close_call(self) -> bool:
        """Whether the verdict would change with either figure, or the terrain's edges, a little way off."""
        if self._is_close_by_figures or self.ruling:
            return self._is_close_by_figures
        return any(
            (each != self._verdicts[0]).any() for each in self._on_other_terrain(partial(_verdicts, weapon=self.weapon))
        )

    def _is_sight_in_doubt(self) -> bool:
        own = _sight_verdicts(self._aim)
        return not self.ruling and any(
            (each != own[0]).any() for each in (own, *self._on_other_terrain(_sight_verdicts))
        )

    def _on_other_terrain(self, verdicts: Callable[[Aim], Floats]) -> Iterator[Floats]:
        targets = [self.target] if self._is_alone else self.field.side(self.target.side)
        aims = _aims_in_doubt(self.field, self.firer, tuple(each.index for each in targets))
        return (verdicts(aim)[aim.targets == self.target.index] for aim in aims)

    def look(self) -> Look:
        aim = self._aim
        verdict = verdict_of(aim.sight[0] and Restriction.FRIEND_IN_THE_WAY not in self.restrictions, aim.cover[0])
        sightline = Sightline(self.firer.label, self.target.label, verdict, self.reasons(), partial(aim.eye_view, 0))
        return Look((sightline,), self._is_sight_in_doubt, self.ruling, self.is_barred)

    @property
    def is_barred(self) -> bool:
        """Whether the rules refuse the shot for a reason that has nothing to do with sight."""
        return bool({*self.restrictions} - {Restriction.NO_SIGHT, Restriction.FRIEND_IN_THE_WAY})

    def ruled(self, ruling: Ruling) -> "Shot":
        return Shot(self.field, self.firer, self.target, self.weapon, ruling)

    @cached_property
    def roll(self) -> HitRoll:
        """The shot's hit roll, whether or not the shot is allowed."""
        assert self.weapon
        profile = self.firer.profile
        is_aimed = self.field.options.aim and not (profile.moved or profile.stun or "hit and run" in self.weapon.traits)
        return HitRoll(self.weapon, int(self._aim.number(self.weapon, self._aim.cover)[0]), is_aimed)

    @property
    def hit_effect(self) -> HitEffect:
        weapon = self.roll.weapon
        return HitEffect.to(self.target, weapon.damage, hit_kind_of(weapon), self.firer)

    @cached_property
    def chances(self) -> tuple[float, float]:
        """The chance that the weapon's shots hit the target at least once, and the chance of a casualty."""
        hits = self.roll.all_shots
        return 1 - hits.get(0, 0), self.hit_effect.casualty_chance(hits)

    @property
    def odds(self) -> str:
        return f"{percent(self.chances[0])} hit, {percent(self.chances[1])} casualty"

    @property
    def screen(self) -> tuple[Combatant, int] | None:
        """The figure in the way, if any, with the lowest die that hits it when the target is missed (page 19)."""
        if self._aim.screen[0] == NOTHING or self.ruling:
            return None
        return self.field.combatants[self._aim.screen[0]], int(self._aim.number(self.roll.weapon, False)[0])

    @property
    def caught(self) -> list[Combatant]:
        """The other figures that an Area weapon attacks. The firer is never caught in its own blast."""
        near = self.field.within(BLAST_RADIUS, self.target) if self.weapon and "area" in self.weapon.traits else []
        return [other for other in near if other is not self.firer]

    @property
    def blast_number(self) -> int:
        """The number to hit a figure that an Area weapon catches. One that is out of sight counts as in cover."""
        return int(self._aim.number(self.roll.weapon, self._aim.cover | ~self._aim.sight)[0])

    @property
    def is_in_cover(self) -> bool:
        return bool(self._aim.cover[0])

    @property
    def verdict(self) -> str:
        """A short phrase for the target's cover, or for the reason why there is no shot."""
        if self.restrictions:
            return RESTRICTION_LABELS[self.restrictions[0]]
        return "in cover" if self._aim.cover[0] else "in the open"

    def measurement(self) -> Measurement:
        aim = self._aim
        distance = self._inches(aim.range[0])
        outcome = "no shot" if self.to_hit is None else f"needs {self.to_hit}+"
        return Measurement(
            range=round(float(aim.range[0]), 3),
            in_range=bool(aim.in_range(self.weapon)[0]),
            sight=bool(aim.sight[0]),
            cover=bool(aim.cover[0]),
            to_hit=self.to_hit,
            hit_chance=None if self.to_hit is None else round(self.roll.chance, 3),
            casualty_chance=None if self.to_hit is None else round(self.chances[1], 3),
            close_call=self.close_call,
            weapon=self.weapon.name if self.weapon else None,
            summary=f"{self.firer.label} to {self.target.label}: {distance}, {self.verdict}, {outcome}.",
            reasons=self.reasons(),
            eye_view=aim.eye_view(0),
        )

    @property
    def is_hopeless(self) -> bool:
        """Whether the shot is allowed, but needs more than a 6 and has no blast that could catch anyone else."""
        return self.to_hit is not None and not (self.roll.chance or self.caught)

    def line(self) -> Line:
        return Line(
            role="no-shot" if self.to_hit is None else "cover" if self._aim.cover[0] else "open",
            start=self.firer.figure.at,
            end=self.target.figure.at,
            target=self.target.figure.id,
            label="" if self.to_hit is None else f"{self.to_hit}+",
            detail=f"{self._inches(self._aim.range[0])} {self.verdict}",
            close_call=self.close_call,
            reasons=self.reasons(),
        )

    def reasons(self) -> tuple[str, ...]:
        reasons = [self._range(), *self._sight(), *self._restriction_reasons(), *self._dice()]
        if self._is_close_by_figures:
            margin = inches(doubt_about(self.firer.figure, self.target.figure), 2)
            reasons.append(f"Close call: moving either figure by {margin} would change this.")
        elif self.close_call:
            reasons.append("Close call: it depends on exactly where the terrain's edges are.")
        return tuple(reasons)

    def _inches(self, distance: float) -> str:
        return inches(distance, 2 if self.close_call else 1)

    def _range(self) -> str:
        distance, weapon = self._inches(self._aim.range[0]), self.weapon
        if not (weapon and weapon.range):
            return f"The range is {distance}."
        side = "within" if self._aim.in_range(weapon)[0] else "beyond"
        return f'The range is {distance}, {side} the {weapon.range}" of the {weapon.name}.'

    def _sight(self) -> Iterator[str]:
        view = self._aim.view
        if self.ruling:
            finding = "cannot be seen" if self.ruling == "blocked" else f"can be shot at, and is {self.ruling}"
            yield f"You rule that {self.target.label} {finding}."
            return
        if not view.sight[0]:
            yield self._explain(view.blocked)
            return
        if view.ignored.found[0] and view.ignored.hider[0] != view.covered.hider[0]:
            yield self._explain(view.ignored)
        if view.cover[0]:
            yield self._explain(view.covered)
        if self._aim.screen[0] != NOTHING:
            screen = self.field.combatants[self._aim.screen[0]].label
            yield f"Cover: {screen} is in the way, and takes a shot that would have hit only in the open."
        if not self._aim.cover[0]:
            yield f"{self.target.label} is in sight and in the open."

    def _explain(self, finding: SightCauses) -> str:
        sight_rules = self._aim.view.sight_rules
        return SIGHT_REASONS[Cause(finding.cause[0])].format(
            piece="terrain" if finding.hider[0] == NOTHING else self.field.scene.label(finding.hider[0]),
            firer=self.firer.label,
            target=self.target.label,
            inches=self._inches(finding.amount[0]),
            hidden=how_hidden(finding.amount[0]),
            depth=f"{sight_rules.depth:g}",
            own=sight_rules.own_terrain,
            limit=sight_rules.limit,
        )

    def _restriction_reasons(self) -> Iterator[str]:
        aim, firer, combatants = self._aim, self.firer.label, self.field.combatants
        if Restriction.NO_GUN in self.restrictions:
            yield (
                f"No shot: there is no hit roll with the {self.weapon.name}."
                if self.weapon
                else f"No shot: {firer} is unarmed."
            )
        if Restriction.BRAWLING in self.restrictions:
            yield f"No shot: {firer} touches {combatants[aim.firer.brawling[0]].label}, so they Brawl."
        elif Restriction.OPPONENT_TOO_CLOSE in self.restrictions:
            near = combatants[aim.firer.point_blank_opponent[0]].label
            yield f'No shot: {near} is in sight within {POINT_BLANK}", so {firer} must attack someone that close.'
        if Restriction.STUNNED_AND_MOVED in self.restrictions:
            yield f"No shot: {firer} is Stunned and has moved."
        if Restriction.HELD_AND_MOVED in self.restrictions:
            yield f"No shot: {firer} held its action, so it may move or fire, and it has moved."
        if Restriction.RUSHED in self.restrictions:
            yield f"No shot: {firer} has given up firing in order to move so far."
        if Restriction.USED_BEFORE_MOVING in self.restrictions:
            yield "No shot: this weapon is used before moving."
        if Restriction.FAILED_NERVE_ROLL in self.restrictions:
            yield f"No shot: {firer} failed the roll to fire so near a friend."
        if Restriction.FRIEND_IN_THE_WAY in self.restrictions:
            yield f"No shot: {combatants[aim.friend[0]].label} is in the line of fire."

    def _dice(self) -> Iterator[str]:
        aim, weapon = self._aim, self.weapon
        if self.to_hit is None or weapon is None:
            return
        band = f"{'within' if aim.range[0] <= CLOSE_RANGE + EPSILON else 'beyond'} {inches(CLOSE_RANGE)}"
        situation = "in cover" if aim.cover[0] else f"in the open {band}"
        yield f"A target {situation} is hit on {aim.needed(aim.cover)[0]}+."
        for name, bonus in aim.modifiers(weapon).items():
            if bonus[0]:
                yield f"{name}: {bonus[0]:+g} to the roll."
        if aim.only_sixes_hit[0]:
            yield f'From beyond {AFAR}", only a natural 6 hits {self.target.label}.'
        if self.roll.rerolls_ones:
            yield "A 1 is rolled again, once."
        chance = f"{percent(self.roll.chance)}{' each' if weapon.shots > 1 else ''}"
        yield f"Roll {counted(weapon.shots, 'die', 'dice')} for {self.to_hit}+ ({chance}), Damage {weapon.damage}."
        yield from (f"The {name} turns a hit aside on {needs}+." for name, needs in self.hit_effect.saves)
        kills_on = max(self.hit_effect.kills_on, 1)
        yield f"Against Toughness {self.target.toughness}, a hit makes a casualty on {kills_on}+."
        if caught := [other.label for other in self.caught]:
            yield f'Area weapon: it also attacks {listed(caught)}, within {BLAST_RADIUS}" of the target.'


def _verdicts(aim: Aim, weapon: Weapon | None) -> Floats:
    """Return for each row whether it is in range, in sight and in cover, and the number to hit."""
    return np.column_stack([aim.in_range(weapon), aim.sight, aim.cover, aim.to_hit(weapon)])


def _sight_verdicts(aim: Aim) -> Floats:
    """Return for each row whether it is in sight, in cover and behind a friend."""
    return np.column_stack([aim.sight, aim.cover, aim.friend != NOTHING])


@lru_cache(maxsize=4)
def _aims_in_doubt(field: Battlefield, firer: Combatant, targets: tuple[int, ...]) -> list[Aim]:
    """Aim at several figures at once, on each table whose terrain is a little different."""
    fields = map(Battlefield, with_terrain_in_doubt(field.table))
    firers = (Firer.standing(each, each.combatants[firer.index]) for each in fields)
    return [aim for each in firers for aim in Aim.at_each([each.field.combatants[i] for i in targets], each)]
