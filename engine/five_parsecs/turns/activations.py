"""Starts rounds and ends activations, for a player's figures and the AI's alike."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.brawl import BRAWL
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import figure_fields
from engine.five_parsecs.progress import Progress
from engine.play.asks import Procedure, Rank, Roll
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.play.wording import counted, faces

OTHER_ACTION = "another action"
"""The entry in `attacked_with` of a figure that has used its combat action for something else."""
BETWEEN_ACTIVATIONS = figure_fields(
    holding=False, moved=False, rushed=False, boosted=False, attacked_with=[], balked=[]
)


@dataclass(frozen=True)
class FigureAction:
    """An action other than moving or attacking that a player can choose from the menu."""

    label: str
    run: Callable[[Now], Procedure[None]]
    detail: str = ""
    rank: Rank = "more"
    commits_move: bool = True


def finish_activation(now: Now, figure: str, *, sheds_stun: bool, text: str = "") -> Iterator[Fact]:
    """End a figure's activation. The caller sets `sheds_stun`, as a marker gained during the activation stays on."""
    if not now().table.has(figure):
        return
    combatant = Battlefield.of(now).combatant(figure)
    profile = combatant.profile
    sheds_stun &= profile.stun > 0
    if sheds_stun:
        text = f"{text} {combatant.label} loses a Stun marker.".lstrip()
    yield combatant.set(
        text,
        acted=True,
        stun=profile.stun - 1 if sheds_stun else profile.stun,
        fired=any(name not in (BRAWL, OTHER_ACTION) for name in profile.attacked_with),
        on_the_move=profile.moved,
        **{field: value for field, value in BETWEEN_ACTIVATIONS.items() if getattr(profile, field)},
    )


def skip_the_paralysed(now: Now, combatants: Iterable[Combatant]) -> Iterator[Fact]:
    for combatant in combatants:
        if combatant.profile.paralysed:
            yield combatant.set(paralysed=False)
            yield from finish_activation(now, combatant.id, sheds_stun=False, text=f"{combatant.label} cannot act.")


def shake_off_stun(combatants: Iterable[Combatant]) -> Procedure[None]:
    """Roll against Reactions to shed Stun (page 20). It is done as the phase opens, so it never interrupts a move."""
    for combatant in combatants:
        if combatant.options.shake_off_stun and not combatant.is_enemy and (markers := combatant.profile.stun):
            reactions = combatant.score("reactions")
            prompt = f"{combatant.label} sheds a Stun marker for each {reactions} or less."
            dice = yield from Roll(key="recover", prompt=prompt, figure=combatant.id, side="player", count=markers)
            shed = sum(die <= reactions for die in dice)
            yield Note(text=f"{combatant.label} rolls {faces(dice)}, and sheds {counted(shed, 'Stun marker')}.")
            yield combatant.set(stun=markers - shed)


def begin_round(now: Now) -> Iterator[Fact]:
    field, number = Battlefield.of(now), Progress.of(now()).round + 1
    text = f"Round {number} begins." if field.options.referee or number == 1 else ""
    yield Progress.set(text, round=number, phase="opening", tested=[], breaking=[])
    for combatant in field.combatants:
        fresh = BETWEEN_ACTIVATIONS | figure_fields(acted=False, quick=False, terrified=False)
        if raised := {field: value for field, value in fresh.items() if getattr(combatant.profile, field)}:
            yield combatant.set("", **raised)
