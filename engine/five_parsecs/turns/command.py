"""A phase under a player's command: who acts next."""

from collections.abc import Sequence

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.turns.activations import Deed
from engine.five_parsecs.turns.commanded import Activation, Squad
from engine.five_parsecs.turns.stars import meeting_a_mate
from engine.five_parsecs.turns.trial import Draft, is_a_nudge
from engine.play.asks import Menu, Option, Place, Procedure, Put, unless_edited
from engine.play.game import Now
from engine.play.wording import listed, that_hold


def command(now: Now, squad: Squad, title: str, passing: Option, picked_up: Put | None = None) -> Procedure[bool]:
    """One figure's activation, and those that the player runs on into. True if they pass for all that are left."""
    field = Battlefield.of(now)
    begun = [fighter for fighter in squad(field) if fighter.profile.moved or fighter.profile.attacked_with]
    draft = Draft(begun[0].id) if begun else None
    if not (draft or picked_up):
        menu = _choices(field, squad(field))
        reply = yield from unless_edited(
            Place(
                key="phase",
                prompt=f"{title}: {listed([fighter.label for fighter in squad(field)])}.",
                hint="Move a figure, or tap one to fire from where it stands.",
                movers=tuple(fighter.id for fighter in squad(field)),
                options=(*menu.options, passing),
            )
        )
        if isinstance(reply, Put):
            picked_up = reply
        elif reply is None or reply not in menu:
            return reply is not None
        elif isinstance(choice := menu[reply], Deed):
            yield from choice.run(now)
        else:
            draft = choice
    if picked_up and is_a_nudge(now().table, picked_up):
        yield picked_up.adjustment(now().table.figure(picked_up.figure))
    elif picked_up:
        draft = Draft.picked_up(now().table, picked_up)
    while draft and any(fighter.id == draft.figure for fighter in squad(Battlefield.of(now))):
        draft = yield from Activation(now, squad, draft).play()
    return False


def _choices(field: Battlefield, fighters: Sequence[Fighter]) -> Menu[Draft | Deed]:
    menu: Menu[Draft | Deed] = Menu()
    for fighter in fighters:
        shots = numbers_to_hit(field, fighter, [gun for gun in fighter.ready_guns if not gun.uses])
        easiest = min((number for by_gun in shots.values() for number in by_gun.values()), default=None)
        notes = {
            "in a Brawl": field.in_contact(fighter),
            f"a shot on {easiest}+": shots,
            "moves or fires": fighter.must_choose,
        }
        detail = ", ".join(that_hold(notes)) or "no shot"
        menu.add(Draft(fighter.id), f"act:{fighter.id}", fighter.label, detail=detail, figure=fighter.id)
    for deed in meeting_a_mate(field) if not fighters[0].is_enemy else ():
        menu.add(deed, deed.label, deed.label, detail=deed.detail, rank=deed.rank)
    return menu
