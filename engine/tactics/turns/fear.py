"""Fear tests (page 45)."""

from collections.abc import Sequence

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import counted, faces
from engine.table.grouping import grouped
from engine.tactics.rolling import roll
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

FEAR_TARGET = 4


def fears(combatant: Combatant, target: Unit) -> bool:
    is_outmatched = any(each.profile.kill_points > combatant.profile.kill_points for each in target.combatants)
    is_afraid = target.includes("fear") or (combatant.has("dislikes combat") and is_outmatched)
    return is_afraid and not (combatant.is_a_vehicle or combatant.has("fearless", "synthetic"))


def pass_fear_tests(now: Now, combatants: Sequence[Combatant], target: Unit) -> Procedure[list[str]]:
    frozen = []
    for alike in grouped((each for each in combatants if fears(each, target)), _needs):
        needs = _needs(alike[0])
        dice = yield from roll(now, "fear", f"Fear tests, needing {needs}+.", alike[0], len(alike), needs)
        failed = [each.id for each, die in zip(alike, dice, strict=True) if die < needs]
        yield Note(text=f"Fear tests, needing {needs}+: {faces(dice)}. {counted(len(failed), 'figure')} frozen.")
        frozen += failed
    return [each.id for each in combatants if each.id not in frozen]


def _needs(combatant: Combatant) -> int:
    return FEAR_TARGET - combatant.is_an_individual - (combatant.morale_bonus > 0)
