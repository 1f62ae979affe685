"""Assigns and resolves the crew's jobs (pages 22, 33 and 34)."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

from engine.campaign.asks import SideAction, pick
from engine.five_parsecs.campaign.effect_context import pick_at_random
from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.effects.contacts import offer_a_job
from engine.five_parsecs.campaign.new_characters import JOINING_RULES, join
from engine.five_parsecs.campaign.records import Character, InventoryItem, Job
from engine.five_parsecs.campaign.ship_actions import ask_with_ship_actions, price_of, spend_xp, too_dear
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.injuries import InjuryResolver
from engine.five_parsecs.campaign.tables import TableEntry
from engine.five_parsecs.figures.items import Effect
from engine.play.asks import Option, Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import listed, percent

MAX_ON_A_JOB, SUCCEEDS_ON, FULL_CREW, HIRING_FEE, MAP_BONUS = 2, 6, 6, 2, 2
BONUS_COSTS: dict[Job, int] = {"Patron": 2, "Track": 1}
BARRED_BY: dict[Job, Effect] = {
    "Patron": "cannot_seek_patrons",
    "Track": "cannot_track",
    "Explore": "cannot_explore",
    "Train": "gains_no_xp",
}
DEFAULT_JOBS: tuple[Job, ...] = "Patron", "Trade", "Explore", "Train"
MORE_TRADE = TableEntry(name="the traders have more to show", offer="Roll again", cost=3, times=99, does={"trade": 1})
MAP = "map"

Teams = dict[Job, list[Character]]


def jobs(campaign: CrewCampaign) -> Procedure[bool]:
    if not _workers(campaign):
        yield Note(text="There are no jobs this turn, as everyone is unpaid, recovering or away.")
        return True
    if "assigned" not in campaign.diary.done:
        campaign.diary.done += ("assigned",)
        _suggest(campaign)
    teams = _teams(campaign)
    reply = yield from ask_with_ship_actions(
        campaign,
        "Give the crew their jobs.",
        [Option(key="work", label="Do the jobs", rank="main")],
        (*_assignment_actions(campaign), *_bonus_actions(campaign, teams)),
        hint=f"Tap a job on each character's card, or again to clear it. Up to {MAX_ON_A_JOB} can share a job.",
        reasons=tuple(_describe_odds(campaign, teams)),
    )
    if reply is None:
        return False
    bonuses = {job: _bonus(campaign, job, team) for job, team in teams.items()}
    yield from _pay_for_bonuses(campaign, teams)
    for job, team in teams.items():
        yield from JOB_PROCEDURES[job](campaign, team, bonuses[job])
    return True


def _workers(campaign: CrewCampaign) -> list[Character]:
    return [each for each in campaign.fit if each.id not in campaign.diary.idle]


def _may_do(campaign: CrewCampaign, character: Character, job: Job) -> bool:
    if job in BARRED_BY and campaign.effect(character, BARRED_BY[job]):
        return False
    needs = {"Track": campaign.current_enemies, "Recruit": campaign.has_room_in_crew}
    return bool(_loaded_dice(campaign, character) if job == "Gamble" else needs.get(job, True))


def _loaded_dice(campaign: CrewCampaign, character: Character) -> InventoryItem | None:
    return next((item for item in campaign.goods_for("gambling") if item.holder == character.id), None)


def _can_join(character: Character, team: list[Character]) -> bool:
    return len(team) < MAX_ON_A_JOB and not any(each.id in character.rivals for each in team)


def _teams(campaign: CrewCampaign) -> Teams:
    """Group the workers by their job. One whose job is barred or already full is left out."""
    teams: Teams = {job: [] for job in get_args(Job)}
    for each in _workers(campaign):
        if each.job and _may_do(campaign, each, each.job) and _can_join(each, teams[each.job]):
            teams[each.job].append(each)
    return {job: team for job, team in teams.items() if team}


def _suggest(campaign: CrewCampaign) -> None:
    """Suggest a job for each character, keeping last turn's where possible. A short crew sends one to recruit."""
    is_short = len(campaign.crew) < FULL_CREW and campaign.credits >= HIRING_FEE
    for each in campaign.crew:
        each.job = None if each.job == "Recruit" else each.job
    if is_short:
        _workers(campaign)[-1].job = "Recruit"
    for each in _workers(campaign):
        teams = _teams(campaign)
        if not any(each in team for team in teams.values()):
            allowed = [job for job in DEFAULT_JOBS if _may_do(campaign, each, job)]
            open_jobs = [job for job in allowed if _can_join(each, teams.get(job, []))]
            each.job = min(open_jobs, key=lambda job: len(teams.get(job, [])), default=None)


def _assignment_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    def assign(character: Character, job: Job | None) -> Procedure[None]:
        """Give the character a job, and take it from anyone who is one too many or will not work with them."""
        team = [character]
        for other in reversed(_teams(campaign).get(job, []) if job else []):
            if _can_join(other, team):
                team.append(other)
        for other in campaign.crew:
            other.job = job if other in team else None if other.job == job else other.job
        yield from ()

    teams = _teams(campaign)
    for each in _workers(campaign):
        for job in (job for job in get_args(Job) if _may_do(campaign, each, job)):
            has_it = each in teams.get(job, [])
            yield SideAction(each.id, job, partial(assign, each, None if has_it else job), rank="plain", chosen=has_it)


def _bought_bonuses(campaign: CrewCampaign, teams: Teams) -> list[str]:
    """List the bonuses that the player has switched on and can afford."""
    bought: list[str] = []
    credits_left = campaign.credits
    for job, cost in BONUS_COSTS.items():
        if job in campaign.diary.sweeteners and job in teams and cost <= credits_left:
            bought, credits_left = [*bought, job], credits_left - cost
    if MAP in campaign.diary.sweeteners and "Track" in teams and campaign.goods_for("tracking"):
        bought.append(MAP)
    return bought


def _bonus_actions(campaign: CrewCampaign, teams: Teams) -> Iterator[SideAction]:
    def switch(name: str) -> Procedure[None]:
        campaign.diary.sweeteners = tuple(sorted({*bought} ^ {name}))
        yield from ()

    bought = _bought_bonuses(campaign, teams)
    for job, cost in BONUS_COSTS.items():
        if job in teams:
            toggle, barred = partial(switch, job), too_dear(campaign, cost)
            yield SideAction(None, f"+1 to {job}", toggle, price_of(cost), "plain", job in bought, barred)
    if "Track" in teams and campaign.goods_for("tracking"):
        yield SideAction(
            None, f"+{MAP_BONUS} to Track", partial(switch, MAP), "Uses up the local map", "plain", MAP in bought
        )


def _pay_for_bonuses(campaign: CrewCampaign, teams: Teams) -> Procedure[None]:
    bought = _bought_bonuses(campaign, teams)
    yield from (campaign.add_credits(-cost, f"for +1 to {job}") for job, cost in BONUS_COSTS.items() if job in bought)
    if MAP in bought:
        yield campaign.use_up(campaign.goods_for("tracking")[0])


def _bonus(campaign: CrewCampaign, job: Job, team: list[Character]) -> int:
    bought = _bought_bonuses(campaign, _teams(campaign))
    bonus = len(team) + bought.count(job)
    if job == "Patron":
        return bonus + len(campaign.patrons) + int(sum(campaign.effect(each, "finds_patrons") for each in team))
    return bonus + MAP_BONUS if job == "Track" and MAP in bought else bonus


def _describe_odds(campaign: CrewCampaign, teams: Teams) -> Iterator[str]:
    for job, team in teams.items():
        odds, is_sure = "", job == "Recruit" and len(campaign.crew) < FULL_CREW
        if job in ("Patron", "Track", "Recruit") and not is_sure:
            fails = min(max(SUCCEEDS_ON - 1 - _bonus(campaign, job, team), 0), 6) / 6
            odds = f", {percent(1 - fails ** (_recruiting_dice(campaign) if job == 'Recruit' else 1))} chance"
        fee = f", {HIRING_FEE} Credits for each recruit" if job == "Recruit" else ""
        yield f"{job}: {listed([each.name for each in team])}{odds}{fee}."


def _search(what: str, bonus: int, dice: int = 1) -> Procedure[int]:
    """Roll a search, and return its margin of success. A negative margin is a failure."""
    needs = max(SUCCEEDS_ON - bonus, 1)
    die = max((yield from Roll(key="search", prompt=f"Looking for {what}: {needs}+.", count=dice, needs=needs)))
    outcome = "found" if die >= needs else "no luck"
    yield Note(text=f"Looking for {what}: {outcome} (rolled {die} + {bonus}, needing {SUCCEEDS_ON}).")
    return die + bonus - SUCCEEDS_ON


def _find_a_patron(campaign: CrewCampaign, team: list[Character], bonus: int) -> Procedure[None]:
    if (margin := (yield from _search("a Patron", bonus))) >= 0:
        known = list(campaign.patrons.values())
        patron = (yield from pick_at_random(known, "Which Patron")) if margin < len(known) else None
        yield from offer_a_job(campaign, patron)


def _train(campaign: CrewCampaign, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        yield Note(text=f"{each.name} trains.")
        yield campaign.give_xp(each, 1)
        yield from spend_xp(campaign, each)


def _trade(campaign: CrewCampaign, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        yield from effect_context(campaign, each).roll_on("trade", as_a_job=True)
    if campaign.credits >= MORE_TRADE.cost:
        trader = max(team, key=lambda each: campaign.effect(each, "trades_twice"))
        yield from effect_context(campaign, trader).play(MORE_TRADE, is_suggested=False)


def _recruiting_dice(campaign: CrewCampaign) -> int:
    return 2 if campaign.goods_for("recruiting") else 1


def _recruit(campaign: CrewCampaign, team: list[Character], bonus: int) -> Procedure[None]:
    count = min(FULL_CREW - len(campaign.crew), len(team))
    if count <= 0:
        count = 1 if (yield from _search("a recruit", bonus, _recruiting_dice(campaign))) >= 0 else 0
    else:
        yield Note(text=f"A crew of fewer than {FULL_CREW} finds recruits without a roll.")
    for _ in range(count):
        if campaign.credits < HIRING_FEE or not campaign.has_room_in_crew:
            reason = f"it costs {HIRING_FEE} Credits" if campaign.has_room_in_crew else "the crew is full"
            yield Note(text=f"You cannot hire a recruit: {reason}.")
            return
        yield campaign.add_credits(-HIRING_FEE, "to hire a recruit")
        recruit = yield from join(effect_context(campaign), JOINING_RULES["recruit"])
        campaign.diary.recruits += (recruit.id,)


def _explore(campaign: CrewCampaign, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        yield from effect_context(campaign, each).roll_on("exploration", as_a_job=True)


def _track(campaign: CrewCampaign, team: list[Character], bonus: int) -> Procedure[None]:
    if (yield from _search("an Enemy", bonus)) >= 0 and campaign.current_enemies:
        enemies = {each.label: each for each in campaign.current_enemies}
        enemy = yield from pick("quarry", "Which Enemy have you found?", enemies)
        campaign.diary.tracked = enemy.id
        yield Note(text=f"Tracked down: {enemy.title}.")


def _gamble(campaign: CrewCampaign, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        if dice := _loaded_dice(campaign, each):
            die = yield from one_die("gamble", f"{each.name} gambles, and is caught on a 6.")
            yield campaign.add_credits(die, f"from {each.name}'s gambling")
            if die == 6:
                yield campaign.discard(dice, f"{each.name} is caught. Lost")
                yield from InjuryResolver(campaign, may_reroll=False).resolve(each)


JOB_PROCEDURES: dict[Job, Callable[[CrewCampaign, list[Character], int], Procedure[None]]] = {
    "Patron": _find_a_patron,
    "Train": _train,
    "Trade": _trade,
    "Recruit": _recruit,
    "Explore": _explore,
    "Track": _track,
    "Gamble": _gamble,
}
