"""The dice of figures, and the choice of one to roll again."""

from engine.play.asks import Dice, Procedure, Roll
from engine.play.wording import faces
from engine.squads.deciding import choose
from engine.squads.troops import SquadCombatant

KEEP = "keep"


def roll_for(roller: SquadCombatant | None, key: str, prompt: str, count: int = 1, needs: int | None = None) -> Roll:
    """Build the ask for a figure's D6s, or for nobody's."""
    owner, side = (roller.id, roller.side) if roller else (None, None)
    return Roll(key=key, prompt=prompt, count=count, roller=owner, side=side, needs=needs)


def pick_a_die(key: str, prompt: str, dice: Dice, label: str, hint: str = "") -> Procedure[int | None]:
    """Ask which die is rolled again, and return its index, or None if all are kept."""
    labels = {KEEP: "Keep it"} | {str(face): f"{label} {face}" for face in sorted(set(dice))}
    reply = yield from choose(key, f"{prompt} Rolled: {faces(dice)}.", labels, KEEP, hint=hint)
    return None if reply == KEEP else dice.index(int(reply))
