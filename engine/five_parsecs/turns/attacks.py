"""Resolves an attack, with the further Brawls and the follow-up move that it leads to (pages 13 and 18)."""

from collections.abc import Iterator
from functools import partial

from engine.five_parsecs.ai.behaviours import choose_follow_up
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.brawl import Brawl
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.turns.movement import MOVE_TOLERANCE, infer_movement, reach_areas
from engine.play.asks import Dice, Option, Place, Placement, Procedure, Rank
from engine.play.dice import break_tie
from engine.play.facts import Move, Note
from engine.play.game import Now
from engine.play.rulings import RULINGS, Ruling
from engine.play.thinking import think
from engine.play.wording import inches
from engine.table.pieces import Table
from engine.table.resting import why_shifted
from engine.table.routes import Route

FOLLOW_UP = 2


def rulings(shot: Shot) -> Iterator[tuple[Ruling, str, Rank]]:
    """List the ways to overrule a shot's verdict. Those that allow a refused shot are in plain view."""
    for ruling in RULINGS:
        if shot.to_hit is None and ruling != "blocked":
            yield ruling, f"Allow it {ruling}", "plain"
        else:
            changes_nothing = shot.to_hit is None or shot.verdict == ruling
            yield ruling, f"Count it as {ruling}", "tap" if changes_nothing else "more"


def resolve_attack(now: Now, attack: Attack, reply: Dice | Placement | str | None = None) -> Procedure[None]:
    """Resolve an attack and what follows from it. With no reply, it asks for the first dice."""
    fought = []
    while True:
        reply = reply or (yield from attack.attempt())
        assert not isinstance(reply, Placement)
        yield from attack.resolve(now, reply)
        if not isinstance(attack, Brawl):
            return
        fought.append(attack.target.id)
        attacker, table = attack.attacker.id, now().table
        following = (yield from next_brawl(now, attacker, fought)) if attack.is_won and table.has(attacker) else None
        if following is None:
            break
        attack, reply = following, None
    if table.has(attacker) and not all(map(table.has, fought)):
        yield from _follow_up(now, attacker)
    elif not table.has(attacker) and table.has(fought[-1]):
        yield from _follow_up(now, fought[-1])


def next_brawl(now: Now, figure: str, fought: list[str]) -> Procedure[Brawl | None]:
    field = Battlefield.of(now)
    combatant = field.combatant(figure)
    if waiting := [other for other in field.in_contact(combatant) if other.id not in fought]:
        return Brawl(combatant, (yield from break_tie(waiting, "opponent", f"Whom {combatant.label} fights")))
    return None


def _follow_up(now: Now, figure: str) -> Procedure[None]:
    field = Battlefield.of(now)
    winner = field.combatant(figure)
    if not field.opponents(winner) or field.in_contact(winner):
        return
    if winner.is_player_controlled:
        yield from _offer_follow_up(now, field, winner)
    elif route := (yield from think(_follow_up_route, field.table, figure)):
        text = f"{winner.label} has won, and moves on {inches(route.total)}."
        yield Move(figure=figure, path=route.path, kind="forced", text=text)


def _follow_up_route(table: Table, figure: str) -> Route | None:
    field = Battlefield(table)
    choice = choose_follow_up(field, field.combatant(figure), FOLLOW_UP)
    return choice.route if choice else None


def _offer_follow_up(now: Now, field: Battlefield, winner: Combatant) -> Procedure[None]:
    reply = yield from Place(
        key="follow up",
        prompt=f'{winner.label} has won, and may move {FOLLOW_UP}".',
        hint="Not into another Brawl.",
        figure=winner.id,
        movers=(winner.id,),
        options=(Option(key="stay", label="Stay", rank="main"),),
        backdrop=partial(reach_areas, field, winner, FOLLOW_UP, may_dash=False),
    )
    if isinstance(reply, Placement):
        field = Battlefield.of(now)
        winner = field.combatant(winner.id)
        place = reply.settled(field.table).at
        yield from (Note(text=why) for why in why_shifted(field.table, winner.figure, reply.at[:2], place))
        movement = infer_movement(field, winner, place, mode="on foot")
        beyond = movement.cost - FOLLOW_UP
        excess = f", which is {inches(beyond)} too far" if movement.cost > FOLLOW_UP + MOVE_TOLERANCE else ""
        yield reply.move(movement.path, "forced", f"{winner.label} moves on {inches(movement.cost)}{excess}.")
        field = Battlefield.of(now)
        if field.in_contact(field.combatant(winner.id)):
            yield Note(text="That move may not start another Brawl, so it should end short of contact.")
