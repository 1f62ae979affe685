"""The result of a battle, and the choices that follow it."""

from typing import Literal

from engine.play.asks import Choose, Option, Procedure, unless_edited
from engine.play.fields import BaseProgress
from engine.play.sides import RESULTS


class Outcome(BaseProgress):
    result: Literal["player", "enemy", "draw"] | None = None
    verdict: tuple[str, ...] = ()


def after_the_battle(
    result: str, verdict: tuple[str, ...], go_on: str, *, is_in_a_campaign: bool = False
) -> Procedure[None]:
    """Show the result, and offer a new battle.

    `go_on` is the label for playing on, or empty if that is not possible.
    """
    new = Option(key="new", label="New battle", form="new-battle", rank="main")
    if is_in_a_campaign:
        new = Option(key="campaign", label="Back to the campaign", form="campaign", rank="main")
    options = (new, Option(key="on", label=go_on, rank="more")) if go_on else (new,)
    if (yield from unless_edited(Choose(key="over", prompt=RESULTS[result], reasons=verdict, options=options))):
        yield Outcome.set("The battle goes on.", result=None, verdict=[])
