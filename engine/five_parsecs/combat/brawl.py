"""Resolves one round of a Brawl (page 13)."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.damage import casualty, stun_and_push, take_hit
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.odds import Brawler, HitEffect
from engine.play.asks import Dice, Option, Procedure
from engine.play.dice import one_die
from engine.play.facts import Note, Strike
from engine.play.game import Now
from engine.play.marks import Line
from engine.play.wording import counted, listed, percent

BRAWL = "brawl"
"""The entry in `attacked_with` of a figure that has brawled."""


class Brawl(Attack):
    action = "melee"

    def __init__(self, attacker: Combatant, target: Combatant) -> None:
        self.attacker, self.target = attacker, target
        self._brawlers = {attacker: Brawler.of(attacker, target), target: Brawler.of(target, attacker)}
        self.phrase = self.short_phrase = f"brawls with {target.label}"
        self.odds = ". ".join(self._describe_risk(combatant) for combatant in (target, attacker))
        contact = f"It is in base contact with {target.label}, so they Brawl."
        self.reasons = contact, *map(self._describe_modifiers, self._brawlers)
        start, end = attacker.figure.at, target.figure.at
        self.line = Line(role="melee", start=start, end=end, target=target.id, label="Brawl", reasons=self.reasons)
        self.is_won = False
        """Whether the attacker won."""

    def chances(self, victim: Combatant) -> tuple[float, float]:
        """Return the chance that the victim takes a hit, and the chance that it becomes a casualty."""
        other = self._other(victim)
        hits = self._brawlers[victim].hits_from(self._brawlers[other])
        effect = HitEffect.to(victim, self._brawlers[other].damage, "strike", other)
        return 1 - hits.get(0, 0), effect.casualty_chance(hits)

    def resolve(self, now: Now, reply: Dice | str) -> Procedure[None]:
        attacker, target = self.attacker, self.target
        yield self._declaration()
        yield attacker.set(attacked_with=[*attacker.profile.attacked_with, BRAWL])
        if isinstance(reply, str):
            yield from self._take_outcome(now, reply)
            return
        if (yield from self._stopped_by_a_sensor(now)):
            return
        dice = {attacker: (yield from self._after_reroll(attacker, reply[0]))}
        die = yield from one_die("parry", f"{target.label}'s Brawl die.", target.figure)
        dice[target] = yield from self._after_reroll(target, die)
        hits = {
            one: self._brawlers[one].hits_taken(dice[one], self._brawlers[other], dice[other])
            for one, other in ((attacker, target), (target, attacker))
        }
        scores = (f"{each.label} {dice[each]}{brawler.bonus:+}" for each, brawler in self._brawlers.items())
        struck = listed([f"{each.label} takes {counted(count, 'hit')}" for each, count in hits.items() if count])
        yield Note(text=f"{' against '.join(scores)}: {struck}.", strikes=self._strikes(hits))
        for victim in (target, attacker):
            for _ in range(hits[victim]):
                by = self._other(victim)
                yield from take_hit(now, victim.id, self._brawlers[by].damage, "strike", by)
        self.is_won = hits[target] > hits[attacker] or not now().table.has(target.id)

    def _first_dice(self) -> dict[str, Any]:
        names = {"target": self.target.label, "attacker": self.attacker.label, "both": "Both"}
        fates = product(names, ("Stunned", "casualty"))
        outcomes = tuple(Option(key=f"{who} {fate}", label=f"{names[who]}: {fate}") for who, fate in fates)
        return {"outcomes": outcomes, "label": f"{self.attacker.label}'s die"}

    def _take_outcome(self, now: Now, outcome: str) -> Procedure[None]:
        who, fate = outcome.split()
        self.is_won = who == "target"
        victims = {"target": [self.target], "attacker": [self.attacker]}.get(who, [self.target, self.attacker])
        yield Note(strikes=self._strikes(dict.fromkeys(victims, 1)))
        for victim in victims:
            if fate == "casualty":
                yield from casualty(now(), victim.figure, self._other(victim))
            else:
                yield from stun_and_push(now, victim.id, self._other(victim))

    def _stopped_by_a_sensor(self, now: Now) -> Procedure[bool]:
        defender = self.target
        needs = int(defender.profile.effect("fires_at_attackers"))
        pistols = [gun for gun in defender.profile.guns if "pistol" in gun.traits]
        if not (needs and pistols):
            return False
        pistol = max(pistols, key=lambda gun: gun.damage)
        die = yield from one_die("sensor", f"{defender.label} fires the {pistol.name} first.", defender.figure, needs)
        yield Note(
            text=f"{defender.label} fires the {pistol.name} first: a {die} {'hits' if die >= needs else 'misses'}.",
            strikes=(Strike(by=defender.id, at=self.attacker.id, hits=int(die >= needs)),),
        )
        if die >= needs:
            for _ in range(2 if "sixes hit twice" in pistol.traits else 1):
                yield from take_hit(now, self.attacker.id, pistol.damage, "shot", defender)
        table = now().table
        return not table.has(self.attacker.id) or table.figure(self.attacker.id).at != self.attacker.figure.at

    def _after_reroll(self, combatant: Combatant, die: int) -> Procedure[int]:
        if die == 1 and self._brawlers[combatant].rerolls_ones:
            yield Note(text=f"{combatant.label} rolls a 1, and may re-roll it.")
            return (yield from one_die("re-roll", f"{combatant.label} re-rolls the 1.", combatant.figure))
        return die

    def _strikes(self, hits_taken: Mapping[Combatant, int]) -> tuple[Strike, ...]:
        return tuple(
            Strike(by=each.id, at=self._other(each).id, shots=0, hits=hits_taken.get(self._other(each), 0))
            for each in self._brawlers
        )

    def _other(self, combatant: Combatant) -> Combatant:
        return self.target if combatant is self.attacker else self.attacker

    def _describe_risk(self, combatant: Combatant) -> str:
        hit, falls = self.chances(combatant)
        return f"{combatant.label} is hit {percent(hit)}, and falls {percent(falls)}"

    def _describe_modifiers(self, combatant: Combatant) -> str:
        brawler = self._brawlers[combatant]
        parts = listed([f"{amount:+} for {name}" for name, amount in brawler.modifiers.items()])
        return f"{combatant.label} adds {parts or 'nothing'}, and strikes with Damage {brawler.damage}."
