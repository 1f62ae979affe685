"""One shot, measured and explained."""

import math
from collections.abc import Iterator

import numpy as np

from engine.five_parsecs.aim import CLOSE_IN_OPEN, CLOSE_RANGE, IN_COVER, POINT_BLANK, Aim, Bar, Firer, hit_chance
from engine.five_parsecs.battlefield import Battlefield, Fighter
from engine.five_parsecs.view import OWN_TERRAIN, SIGHT_DEPTH, Cause, Finding
from engine.five_parsecs.weapons import Weapon
from engine.play.marks import Line
from engine.play.ruleset import Measurement
from engine.play.wording import inches, listed
from engine.table.arrays import HAIR, NOTHING, compass

NUDGE = 0.05
BLAST = 2

FINDINGS = {
    Cause.HIDDEN: "No sight: the {piece} hides {target} completely.",
    Cause.FAR_BEYOND: 'No sight: {target} is {inches} beyond the {piece}, and sight ends {depth}" after crossing it.',
    Cause.FAR_PAST_EDGE: 'No sight: {target} is {inches} past the edge of the {piece}, and sight ends after {depth}".',
    Cause.DEEP_INSIDE: 'No sight: the line runs {inches} inside the {piece}, and sight ends after {depth}".',
    Cause.STANDS_IN: "Cover: {target} is in the {piece}.",
    Cause.BEHIND: "Cover: the line crosses the {piece}.",
    Cause.PARTLY_HIDDEN: "Cover: the {piece} hides {share:.0%} of {target}.",
    Cause.AT_CORNER: "Cover: {target} touches a corner of the {piece}.",
    Cause.OWN_TERRAIN: 'The {piece} is ignored, as {firer} is within {own}" of it.',
}
BARS = {
    Bar.NO_SIGHT: "no sight",
    Bar.NO_GUN: "not a gun",
    Bar.OUT_OF_RANGE: "out of range",
    Bar.BRAWLING: "must Brawl",
    Bar.STUNNED_AND_MOVED: "Stunned",
    Bar.FRIEND_IN_THE_WAY: "friend in the way",
    Bar.OPPONENT_TOO_CLOSE: "nearer opponent",
}


class Shot:
    """Row 0 of its aim is the shot itself. The other rows nudge one figure or the other, to find close calls."""

    def __init__(self, field: Battlefield, firer: Fighter, target: Fighter, weapon: Weapon | None) -> None:
        self._field, self._firer, self._target, self._weapon = field, firer, target, weapon
        dx, dy = target.stance.at[0] - firer.stance.at[0]
        self._doubt = firer.figure.uncertainty + target.figure.uncertainty
        nudges = np.concatenate(
            [size * compass(16, math.atan2(dy, dx)) for size in sorted({NUDGE, NUDGE + self._doubt})]
        )
        firers, targets = (
            stance.elsewhere(stance.at + np.vstack([[0, 0], *shifts]), np.repeat(stance.feet, 1 + 2 * len(nudges)))
            for stance, shifts in ((firer.stance, (nudges, 0 * nudges)), (target.stance, (0 * nudges, nudges)))
        )
        self._aim = aim = Aim(Firer(field, firer, firers, np.array([firer.profile.moved])), targets, target)
        self._bars = [bar for bar, holds in aim.bars(weapon).items() if holds[0]]
        to_hit = aim.to_hit(weapon)
        self.to_hit = None if self._bars else int(to_hit[0])
        verdicts = np.array([aim.in_range(weapon), aim.sight, aim.cover, to_hit])
        self.close_call = bool((verdicts != verdicts[:, :1]).any())

    @property
    def verdict(self) -> str:
        """Two or three words."""
        if self._bars:
            return BARS[self._bars[0]]
        return "in cover" if self._aim.cover[0] else "in the open"

    def measurement(self) -> Measurement:
        aim = self._aim
        distance = self._inches(aim.range[0])
        outcome = "no shot" if self.to_hit is None else f"needs {self.to_hit}+"
        return Measurement(
            range=round(float(aim.range[0]), 3),
            in_range=bool(aim.in_range(self._weapon)[0]),
            sight=bool(aim.sight[0]),
            cover=bool(aim.cover[0]),
            to_hit=self.to_hit,
            hit_chance=None if self.to_hit is None else round(hit_chance(self.to_hit), 3),
            close_call=self.close_call,
            weapon=self._weapon.name if self._weapon else None,
            summary=f"{self._firer.label} to {self._target.label}: {distance}, {self.verdict}, {outcome}.",
            reasons=self.reasons(),
        )

    def line(self) -> Line:
        return Line(
            role="no-shot" if self.to_hit is None else "cover" if self._aim.cover[0] else "open",
            start=self._firer.figure.at,
            end=self._target.figure.at,
            target=self._target.figure.id,
            label="" if self.to_hit is None else f"{self.to_hit}+",
            detail=f"{self._inches(self._aim.range[0])} {self.verdict}",
            close_call=self.close_call,
            reasons=self.reasons(),
        )

    def reasons(self) -> tuple[str, ...]:
        close_call = [
            f"Close call: moving either figure by {inches(NUDGE + self._doubt, 2)} would change this."
        ] * self.close_call
        return (self._range(), *self._sight(), *self._prohibitions(), *self._roll(), *close_call)

    def _inches(self, distance: float) -> str:
        return inches(distance, 2 if self.close_call else 1)

    def _range(self) -> str:
        distance, weapon = self._inches(self._aim.range[0]), self._weapon
        if not (weapon and weapon.range):
            return f"The range is {distance}."
        side = "within" if self._aim.in_range(weapon)[0] else "beyond"
        return f'The range is {distance}, {side} the {weapon.range}" of the {weapon.name}.'

    def _sight(self) -> Iterator[str]:
        view = self._aim.view
        if not view.sight[0]:
            yield self._explain(view.blocked)
            return
        if view.ignored.found[0]:
            yield self._explain(view.ignored)
        if view.cover[0]:
            yield self._explain(view.sheltered)
        if self._aim.screen[0] != NOTHING:
            screen = self._field.fighters[self._aim.screen[0]].label
            yield f"Cover: {screen} is in the way, and takes a shot that would have hit only in the open."
        if not self._aim.cover[0]:
            yield f"{self._target.label} is in sight and in the open."

    def _explain(self, finding: Finding) -> str:
        return FINDINGS[Cause(finding.cause[0])].format(
            piece="terrain" if finding.feature[0] == NOTHING else self._field.scene.label(finding.feature[0]),
            firer=self._firer.label,
            target=self._target.label,
            inches=self._inches(finding.amount[0]),
            share=finding.amount[0],
            depth=SIGHT_DEPTH,
            own=OWN_TERRAIN,
        )

    def _prohibitions(self) -> Iterator[str]:
        aim, firer, fighters = self._aim, self._firer.label, self._field.fighters
        if Bar.NO_GUN in self._bars:
            yield (
                f"No shot: there is no hit roll with the {self._weapon.name}."
                if self._weapon
                else f"No shot: {firer} is unarmed."
            )
        if Bar.BRAWLING in self._bars:
            yield f"No shot: {firer} touches {fighters[aim.firer.brawling[0]].label}, so they Brawl."
        elif Bar.OPPONENT_TOO_CLOSE in self._bars:
            near = fighters[aim.firer.pressed_by[0]].label
            yield f'No shot: {near} is in sight within {POINT_BLANK}", so {firer} must attack someone that close.'
        if Bar.STUNNED_AND_MOVED in self._bars:
            yield f"No shot: {firer} is Stunned and has moved."
        if Bar.FRIEND_IN_THE_WAY in self._bars:
            yield f"No shot: {fighters[aim.friend[0]].label} is in the line of fire."

    def _roll(self) -> Iterator[str]:
        weapon, needed = self._weapon, self._aim.needed[0]
        if self.to_hit is None or weapon is None:
            return
        situation = {IN_COVER: "in cover", CLOSE_IN_OPEN: f'in the open within {CLOSE_RANGE}"'}
        yield f"A target {situation.get(needed, f'in the open beyond {inches(CLOSE_RANGE)}')} is hit on {needed}+."
        for name, bonus in self._aim.modifiers(weapon).items():
            if bonus[0]:
                yield f"{name}: {bonus[0]:+g} to the roll."
        dice = f"{weapon.shots} dice" if weapon.shots > 1 else "1 die"
        each = " each" * (weapon.shots > 1)
        yield f"Roll {dice} for {self.to_hit}+ ({hit_chance(self.to_hit):.0%}{each}), Damage {weapon.damage}."
        if "area" not in weapon.traits:
            return
        caught = [
            other.label
            for other in self._field.fighters
            if other is not self._target and other.range_to(self._target) <= BLAST + HAIR
        ]
        if caught:
            yield f'Area weapon: roll also against {listed(caught)}, within {BLAST}" of the target.'
