"""The effects of veteran skills on the dice of one activation's fire (pages 149 to 151)."""

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.tactics.firing.shot import Shot
from engine.tactics.rolling import d6
from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.combatant import Combatant


class VeteranSkills:
    def __init__(self) -> None:
        self._used: set[Ability] = set()
        self._has_a_six = False

    def improve(self, now: Now, shot: Shot, die: int) -> Procedure[int]:
        """Apply any re-roll to a die to hit, and return the final die."""
        firer, needs = shot.firer, shot.to_hit or 6
        is_drilled = die < needs and shot.weapon.has("crewed") and self._use(firer, "gun drill")
        if is_drilled or (die == 1 < needs and firer.has("deadly accuracy")):
            again = yield from d6(now, "again", f"The {die} is rolled again, needing {needs}+.", firer, needs)
            yield Note(text=f"{firer.label} re-rolls a {die}, and gets {again}.")
            die = again
        self._has_a_six |= die == 6 and shot.arm.slot == 0
        return die

    def turns_a_miss(self, shot: Shot, die: int) -> bool:
        is_near = die + 1 == shot.to_hit and not (shot.fixed or (die == 6 and shot.deflector))
        return is_near and shot.weapon.is_a_rifle and self._use(shot.firer, "keen shots")

    def fires_again(self, firer: Combatant) -> bool:
        return self._has_a_six and self._use(firer, "gunnery")

    def _use(self, firer: Combatant, skill: Ability) -> bool:
        is_new = firer.has(skill) and skill not in self._used
        self._used |= {skill} if is_new else set()
        return is_new


def needs_the_dice(firer: Combatant) -> bool:
    """Return whether a firer's skills need each die, so that a count of hits is not enough."""
    return firer.has("deadly accuracy", "gun drill", "gunnery", "keen shots")
