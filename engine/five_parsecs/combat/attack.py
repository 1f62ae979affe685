"""The base class of a volley and a Brawl."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from engine.five_parsecs.figures.combatant import Combatant
from engine.play.asks import Attempt, Dice, Procedure
from engine.play.facts import Note, Strike
from engine.play.game import Now
from engine.play.looks import Look
from engine.play.marks import Line


class Attack(ABC):
    """An attack that has been declared. Nothing has happened until it is resolved."""

    action: str
    attacker: Combatant
    target: Combatant
    phrase: str
    """The words that follow the attacker's name in a description of the attack."""
    short_phrase: str
    """The same words without the number that is needed."""
    shots = 0
    odds: str
    reasons: tuple[str, ...]
    line: Line
    look: Callable[[], Look] | None = None

    def attempt(self, **fields: Any) -> Attempt:
        """Make the ask for the attack's first dice."""
        default: dict[str, Any] = {
            "key": self.action,
            "prompt": f"{self.attacker.label} {self.phrase}.",
            "hint": self.odds,
            "figure": self.attacker.id,
            "roller": self.attacker.id,
            "side": self.attacker.side,
            "reasons": self.reasons,
            "marks": (self.line,),
            "look": self.look,
        }
        return Attempt(**default | self._first_dice() | fields)

    def unresolved_note(self) -> Note:
        """Record the attack with no result, for referee mode."""
        return self._declaration(Strike(by=self.attacker.id, at=self.target.id, shots=self.shots, hits=None))

    def _declaration(self, *strikes: Strike) -> Note:
        text = f"{self.attacker.label} {self.short_phrase}."
        return Note(text=text, reasons=self.reasons, marks=(self.line,), strikes=strikes)

    @abstractmethod
    def _first_dice(self) -> dict[str, Any]: ...

    @abstractmethod
    def resolve(self, now: Now, reply: Dice | str) -> Procedure[None]:
        """Resolve the attack from its first dice, or from the outcome that the player entered."""
