"""Runs the Quick, enemy and Slow phases (page 9), or the ranks of Reactions between two crews (page 55)."""

from functools import partial

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.turns.activations import finish_activation, shake_off_stun, skip_the_paralysed
from engine.five_parsecs.turns.enemy import enemy_activation
from engine.five_parsecs.turns.player_activation import ReadyFigures
from engine.five_parsecs.turns.player_phase import player_phase_step
from engine.five_parsecs.turns.reactions import roll_reactions, round_start_menu
from engine.play.asks import Choose, Option, Placement, Procedure, unless_edited
from engine.play.dice import break_tie
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.table.pieces import Side

SIDE_NAMES: dict[Side, str] = {"player": "The near crew", "enemy": "The far crew"}
END = Option(key="pass", label="End the phase")


def open_round(now: Now) -> Procedure[None]:
    if Battlefield.of(now).options.opponent == "two crews":
        yield from _initiative(now)
    elif picked_up := (yield from roll_reactions(now)):
        yield from quick_phase(now, picked_up)


def quick_phase(now: Now, picked_up: Placement | None = None) -> Procedure[None]:
    def ready_figures(field: Battlefield) -> list[Combatant]:
        return [one for one in field.waiting("player") if one.profile.quick and not one.profile.holding]

    yield from skip_the_paralysed(now, ready_figures(Battlefield.of(now)))
    if not ready_figures(Battlefield.of(now)):
        yield Progress.set(phase="enemy")
        return
    label = "Wait for the Slow phase" if Battlefield.of(now).options.no_snap_fire else "Hold for snap fire"
    hold = Option(key="pass", label=label, detail="If it takes no snap shot, it may later move or fire")
    if (yield from player_phase_step(now, ready_figures, "Quick actions", hold, picked_up)):
        for combatant in ready_figures(Battlefield.of(now)):
            yield combatant.set(f"{combatant.label} holds.", holding=True)


def enemy_phase(now: Now) -> Procedure[None]:
    ready_figures = partial(Battlefield.waiting, side="enemy")
    yield from skip_the_paralysed(now, ready_figures(Battlefield.of(now)))
    field = Battlefield.of(now)
    if not ready_figures(field):
        yield Progress.set(phase="slow")
        yield from shake_off_stun(one for one in field.waiting("player") if not one.profile.quick)
    elif field.options.opponent == "solo":
        yield from enemy_activation(now)
    else:
        yield from _player_step(now, ready_figures, "The enemy's actions")


def slow_phase(now: Now) -> Procedure[None]:
    if not (yield from _player_step(now, partial(Battlefield.waiting, side="player"), "Slow actions")):
        yield Progress.set(phase="morale")


def _initiative(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    fewest = min(len(field.side(side)) for side in SIDES)
    menu = round_start_menu(field)
    begin = Option(key="begin", label="Begin", rank="main")
    prompt = f"Round {Progress.of(now()).round}."
    reply = yield from unless_edited(Choose(key="round", prompt=prompt, options=(begin, *menu.options)))
    if reply == begin.key:
        smallest = [side for side in SIDES if len(field.side(side)) == fewest]
        side = yield from break_tie(smallest, "initiative", "Who has the initiative?")
        yield Progress.set(f"{SIDE_NAMES[side]} has the initiative.", phase="ranks", initiative=side, queue=[])
    elif reply:
        yield from menu[reply].run(now)


def ranks(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    if not progress.queue:
        yield from _open_a_rank(now, progress.initiative)
        return
    side = progress.queue[0]

    def ready_figures(field: Battlefield) -> list[Combatant]:
        return [one for one in field.waiting(side) if one.score("reactions") >= progress.rank]

    if not (yield from _player_step(now, ready_figures, f"Reactions {progress.rank}")):
        yield Progress.set(queue=[*progress.queue[1:]])


def _open_a_rank(now: Now, first: Side) -> Procedure[None]:
    left = [one for one in Battlefield.of(now).combatants if not one.profile.acted]
    if not left:
        yield Progress.set(phase="morale")
        return
    rank = max(one.score("reactions") for one in left)
    ready = [one for one in left if one.score("reactions") == rank]
    queue = sorted({one.side for one in ready}, key=lambda side: side != first)
    if len(queue) > 1:
        options = Option(key="first", label="Go first", rank="main"), Option(key="last", label="Go last")
        prompt = f"Reactions {rank}. {SIDE_NAMES[first]} has the initiative."
        if (yield from Choose(key="order of play", prompt=prompt, options=options)) == "last":
            queue.reverse()
    yield Progress.set(rank=rank, queue=[*queue])
    yield from shake_off_stun(ready)


def _player_step(now: Now, ready_figures: ReadyFigures, title: str) -> Procedure[bool]:
    """Run one step of a player's phase in which nobody can hold. Return False when nobody is left to act."""
    yield from skip_the_paralysed(now, ready_figures(Battlefield.of(now)))
    if not ready_figures(Battlefield.of(now)):
        return False
    if (yield from player_phase_step(now, ready_figures, title, END)):
        for combatant in ready_figures(Battlefield.of(now)):
            yield from finish_activation(now, combatant.id, sheds_stun=True)
    return True
