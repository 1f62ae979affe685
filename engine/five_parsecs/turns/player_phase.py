"""Asks a player which of their figures acts next in a phase."""

from collections.abc import Sequence

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.turns.activation_preview import Draft, is_a_nudge
from engine.five_parsecs.turns.activations import FigureAction
from engine.five_parsecs.turns.player_activation import PlayerActivation, ReadyFigures
from engine.five_parsecs.turns.stars import mate_actions
from engine.play.asks import Menu, Option, Place, Placement, Procedure, unless_edited
from engine.play.game import Now
from engine.play.wording import listed, that_hold


def player_phase_step(
    now: Now, ready_figures: ReadyFigures, title: str, passing: Option, picked_up: Placement | None = None
) -> Procedure[bool]:
    """Run one activation, and any that the player goes straight on to. Return True if they pass for all the rest."""
    field = Battlefield.of(now)
    ready = ready_figures(field)
    begun = [combatant for combatant in ready if combatant.profile.moved or combatant.profile.attacked_with]
    draft = Draft(begun[0].id) if begun else None
    if not (draft or picked_up):
        menu = _choices(field, ready)
        ask = Place(
            key="phase",
            prompt=f"{title}: {listed([combatant.label for combatant in ready])}.",
            hint="Move a figure, or tap one to fire from where it stands.",
            movers=tuple(combatant.id for combatant in ready),
            options=(*menu.options, passing),
        )
        reply = yield from unless_edited(ask)
        if isinstance(reply, Placement):
            picked_up = reply
        elif reply is None or reply not in menu:
            return reply is not None
        elif isinstance(choice := menu[reply], FigureAction):
            yield from choice.run(now)
        else:
            draft = choice
    if picked_up and is_a_nudge(now().table, picked_up):
        yield picked_up.adjustment(now().table.figure(picked_up.figure))
    elif picked_up:
        draft = Draft.picked_up(now().table, picked_up)
    while draft and any(combatant.id == draft.figure for combatant in ready_figures(Battlefield.of(now))):
        draft = yield from PlayerActivation(now, ready_figures, draft).play()
    return False


def _choices(field: Battlefield, combatants: Sequence[Combatant]) -> Menu[Draft | FigureAction]:
    menu: Menu[Draft | FigureAction] = Menu()
    for combatant in combatants:
        shots = numbers_to_hit(field, combatant, [gun for gun in combatant.ready_guns if not gun.uses])
        easiest = min((number for by_gun in shots.values() for number in by_gun.values()), default=None)
        notes = {
            "in a Brawl": field.in_contact(combatant),
            f"a shot on {easiest}+": shots,
            "moves or fires": combatant.may_only_move_or_attack,
        }
        detail = ", ".join(that_hold(notes)) or "no shot"
        menu.add(Draft(combatant.id), f"act:{combatant.id}", combatant.label, detail=detail, figure=combatant.id)
    for action in mate_actions(field) if not combatants[0].is_enemy else ():
        menu.add(action, action.label, action.label, detail=action.detail, rank=action.rank)
    return menu
