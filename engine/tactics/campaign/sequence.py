"""The order of a campaign's steps (page 96)."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.campaign.asks import ENTER_A_RESULT, Fight, SideAction, ask_with_side_actions
from engine.campaign.rules import FOUNDING, StepList
from engine.campaign.state import logging_changes
from engine.play.asks import Option, Procedure, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import counted, listed
from engine.tactics.campaign import operations
from engine.tactics.campaign.aftermath import aftermath, sit_out
from engine.tactics.campaign.battles import AROUND_A_BATTLE, fielded, support_of
from engine.tactics.campaign.operations import ENDINGS, commit
from engine.tactics.campaign.orders import carry_out_orders
from engine.tactics.campaign.spending import REPLACEMENT, purchases
from engine.tactics.campaign.story import player_action, story_event
from engine.tactics.campaign.war import MAX_OPERATIONS, Step, War
from engine.tactics.campaign.zones import open_an_operation, open_another_operation
from engine.tactics.muster.setting_up import BY_COUNT


class Stage(NamedTuple):
    title: str
    run: Callable[[War], Procedure[Step | None]]
    """The step's procedure. It returns the step to go to, if that is not the next."""


def _found(war: War) -> Procedure[Step | None]:
    if war.is_founded:
        if war.terms.has_operations:
            yield from open_an_operation(war)
        return None
    option = Option(key="found", label="Raise an army", rank="main", form=FOUNDING)
    yield from ask_with_side_actions("founding", "There is no army yet.", [option])
    return "founding"


def _review_roster(war: War) -> Procedure[Step | None]:
    """Let the player review the roster and the map. Until the first turn, every change is free."""
    options = [Option(key="begin", label="Begin the campaign", rank="main")] if war.living else []
    options.append(Option(key="add", label="Add a unit", form="unit", rank="plain" if war.living else "main"))
    has_a_map = war.terms.has_operations
    actions = [SideAction(None, "Draw another map", partial(_redraw, war), rank="plain")] if has_a_map else []
    hint = f"Tap a unit{' or a region' if has_a_map else ''} to change it. Until you begin, that costs nothing."
    if not (yield from ask_with_side_actions("roster", "Here is your roster.", options, actions, hint=hint)):
        return "map"
    war.turn = max(war.turn - 1, 0)
    return "zones"


def _redraw(war: War) -> Procedure[None]:
    war.operations, war.regions = {}, {}
    yield from open_an_operation(war)


def _open_the_turn(war: War) -> Procedure[Step | None]:
    war.turn, war.fought = war.turn + 1, 0
    yield Note(text=f"Turn {war.turn}.")
    return None


def _command(war: War) -> Procedure[Step | None]:
    if war.report:
        return "aftermath"
    can_fight = any(each.is_fit for each in war.units.values()) or bool(war.briefing.extras)
    if war.points:
        prompt = f"You have {counted(war.points, 'Campaign Point')} to spend."
    else:
        prompt = "Your force is ready." if can_fight else "No unit is fit to fight."
    hint = "Tap a unit to change it, or an advantage under Headquarters to buy it." if war.points else ""
    options, actions = list(_command_options(war, can_fight=can_fight)), list(_command_actions(war))
    reply = yield from ask_with_side_actions("command", prompt, options, actions, hint=hint)
    if reply == "on" and not can_fight:
        sit_out(war, ())
    return "battle" if reply == "battle" else "battle points" if reply else "command"


def _command_options(war: War, *, can_fight: bool) -> Iterator[Option]:
    is_due = can_fight and war.fought < war.terms.battles_a_turn
    if can_fight:
        label = "To battle" if is_due else "Fight another battle"
        yield Option(key="battle", label=label, rank="main" if is_due else "plain")
    else:
        yield Option(key="battle", label="To battle", barred="No unit is fit to fight")
    label = "On to the operations" if war.ongoing else "On to the next turn"
    detail = "" if war.fought else "With no battle"
    yield Option(key="on", label=label, detail=detail, rank="plain" if is_due else "main")


def _command_actions(war: War) -> Iterator[SideAction]:
    yield from purchases(war)
    if war.may_act:
        detail = "Decide what your force tries, then roll for it"
        yield SideAction(None, "Attempt a player action", partial(player_action, war), detail, "plain")
    yield SideAction(None, "Roll a story event now", partial(story_event, war), rank="more")
    if len(war.operations) < MAX_OPERATIONS:
        yield SideAction(None, "Open another operation", partial(_open_another, war), rank="more")


def _open_another(war: War) -> Procedure[None]:
    war.terms.has_operations = True
    yield from open_another_operation(war)
    yield from commit(war)


def _battle(war: War) -> Procedure[Step | None]:
    if war.report:
        return None
    if not fielded(war) and war.briefing.benched:
        war.briefing.benched = ()
    units, briefing = fielded(war), war.briefing
    prompt = f"{briefing.scenario.title}{f', in {war.own_zone.name}' if war.own_zone else ''}."
    warnings = () if units else ("No unit is fit for this battle.",)
    reasons = (
        f"You field {sum(each.points for each in units)} points: {listed([each.label for each in units])}.",
        f"The enemy, {war.enemy_species}: {briefing.opposition.get('theirs', BY_COUNT)}.",
        *([f"Your Support: {listed(support_of(war))}."] if support_of(war) else []),
    )
    options = (
        Option(key="change", label="Change the battle", detail="Scenario, enemy, units and Support", form="briefing"),
        ENTER_A_RESULT,
        Option(key="back", label="Not yet", rank="more"),
    )
    fight = Fight(key="battle", prompt=prompt, warnings=warnings, reasons=reasons, options=options)
    reply = yield from unless_edited(fight)
    return "command" if reply else "battle"


def _story(war: War) -> Procedure[Step | None]:
    if war.terms.story_pace and war.fights % war.terms.story_pace == 0:
        yield from story_event(war)
    return "command"


STAGES: dict[Step, Stage] = {
    "founding": Stage("Roster", _found),
    "map": Stage("Roster", _review_roster),
    "new turn": Stage("Command", _open_the_turn),
    "command": Stage("Command", _command),
    "battle": Stage("Battle", _battle),
    "aftermath": Stage("Aftermath", aftermath),
    "story": Stage("Aftermath", _story),
    "battle points": Stage("Combat", operations.apply_battle_points),
    "combat": Stage("Combat", operations.resolve_battles),
    "orders": Stage("Orders", carry_out_orders),
    "raids": Stage("Raids", operations.raid),
    "redeployment": Stage("Redeployment", operations.redeploy),
    "cohesion": Stage("New Zones", operations.adjust_cohesion),
    "zones": Stage("New Zones", operations.open_new_zones),
    "commitment": Stage("New Zones", commit),
}
SETUP_STEPS: tuple[Step, ...] = "founding", "map"
STEP_LIST = StepList({step: stage.title for step, stage in STAGES.items()}, SETUP_STEPS, AROUND_A_BATTLE)
FOLLOWING: dict[Step, Step] = dict(zip(STAGES, (*list(STAGES)[1:], "new turn"), strict=True))


def next_step(now: Now) -> Procedure[None]:
    return logging_changes(War, _step, now)


def _step(war: War) -> Procedure[None]:
    if war.step == "new turn" and (ending := _ending(war)):
        yield from _the_end(war, ending)
        return
    step, war.ended = war.step, None
    war.step = (yield from STAGES[step].run(war)) or FOLLOWING[step]


def _ending(war: War) -> str | None:
    if not (war.living or war.points >= REPLACEMENT):
        return "no unit is left"
    results = [each.result for each in war.operations.values() if each.result]
    if war.ongoing or not (results and war.terms.has_operations):
        return None
    lead = results.count("player") - results.count("enemy")
    return ENDINGS["player" if lead > 0 else "enemy" if lead < 0 else "draw"]


def _the_end(war: War, ending: str) -> Procedure[None]:
    """Announce the end of the campaign. It goes on if it is given a unit, or another operation."""
    if war.ended != ending:
        war.ended = ending
        yield Note(text=f"The campaign ends: {ending}.")
    options = [
        Option(key="add", label="Add a unit", form="unit", rank="more"),
        Option(key="terms", label="Play on without a war", form="terms", rank="more"),
    ]
    another = SideAction(None, "Open another operation", partial(_open_another, war), rank="plain")
    actions = [another] if len(war.operations) < MAX_OPERATIONS else []
    yield from ask_with_side_actions("ended", f"The campaign has ended: {ending}.", options, actions)
