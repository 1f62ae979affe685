"""Battle Luck: one figure's attacks are rolled twice, and the player picks (page 108)."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.play.asks import Procedure
from engine.play.dice import dry_run
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.play.wording import counted
from engine.squads.deciding import choose
from engine.tactics.firing.damage import Wound, roll_for_wounds
from engine.tactics.firing.hits import Hit
from engine.tactics.progress import Progress
from engine.tactics.troops.combatant import Combatant

Attack = Callable[[Now], Procedure[list[Hit]]]
NOT_NOW = "not now"


def ask_who_uses_luck(now: Now, attackers: Sequence[str]) -> Procedure[int | None]:
    """Ask which attacker Battle Luck is spent on, if the player has asked to spend it, and return its index."""
    progress = Progress.of(now())
    if not (progress.is_trying_luck and attackers):
        return None
    labels = {**{str(number): label for number, label in enumerate(attackers)}, NOT_NOW: "Not this time"}
    reply = yield from choose("luck", "Whose attack is Battle Luck spent on?", labels, "0")
    if reply == NOT_NOW:
        return None
    yield Progress.set(is_trying_luck=False)
    yield Progress.of(now()).spend("Battle Luck")
    return int(reply)


def with_luck(now: Now, attacker: Combatant, attack: Attack) -> Procedure[list[Hit]]:
    def in_full(then: Now) -> Procedure[list[Wound]]:
        return (yield from roll_for_wounds(then, (yield from attack(then))))

    facts: tuple[list[Fact], list[Fact]] = [], []
    sets = []
    for own in facts:
        sets.append((yield from dry_run(in_full, now().table, own)))
    harms = [(sum(wound.loss for wound in each), len(each)) for each in sets]
    best = harms.index(max(harms) if attacker.side == "player" else min(harms))
    labels = {
        number: f"{counted(hits, 'hit')}, {counted(loss, 'Kill Point')}" for number, (loss, hits) in enumerate(harms)
    }
    chosen = int((yield from choose("lucky set", f"Which is {attacker.label}'s attack?", labels, best)))
    strikes = tuple(strike for fact in facts[chosen] if isinstance(fact, Note) for strike in fact.strikes)
    yield Note(text=f"{attacker.label}: {labels[chosen]}.", strikes=strikes)
    return [replace(wound.hit, settled=wound.loss) for wound in sets[chosen]]
