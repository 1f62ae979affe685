"""The crew's jobs (pages 22, 33 and 34)."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

from engine.campaign.asking import Deed, pick
from engine.five_parsecs.campaign.deeds import aboard_ship, spend_xp
from engine.five_parsecs.campaign.effects import occasion
from engine.five_parsecs.campaign.effects.contacts import offer_a_job
from engine.five_parsecs.campaign.joining import TERMS, join
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.occasion import at_random
from engine.five_parsecs.campaign.records import Character, Job
from engine.five_parsecs.campaign.steps.injuries import Ward
from engine.five_parsecs.campaign.tables import Happening
from engine.five_parsecs.figures.items import Effect
from engine.play.asks import Option, Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted, listed, percent

MAX_ON_A_JOB, SUCCEEDS_ON, FULL_CREW, HIRING_FEE, MAP_BONUS = 2, 6, 6, 2, 2
BRIBES: dict[Job, int] = {"Patron": 2, "Track": 1}
BARS: dict[Job, Effect] = {"Patron": "cannot_seek_patrons", "Track": "cannot_track", "Explore": "cannot_explore"}
DEFAULT_JOBS: tuple[Job, ...] = "Patron", "Trade", "Explore", "Train"
MORE_TRADE = Happening(name="the traders have more to show", offer="Roll again", cost=3, times=99, does={"trade": 1})
MAP = "map"

Teams = dict[Job, list[Character]]


def jobs(books: Ledger) -> Procedure[bool]:
    if not _workers(books):
        yield Note(text="Nobody can do a job.")
        return True
    if "assigned" not in books.diary.done:
        books.diary.done += ("assigned",)
        _suggest(books)
    teams = _teams(books)
    reply = yield from aboard_ship(
        books,
        "Give the crew their jobs.",
        [Option(key="work", label="Do the jobs", rank="main")],
        (*_assignments(books), *_sweeteners(books, teams)),
        hint=f"Up to {MAX_ON_A_JOB} on each. Tap a job again to take it away.",
        reasons=tuple(_prospects(books, teams)),
    )
    if reply is None:
        return False
    bonuses = {job: _bonus(books, job, team) for job, team in teams.items()}
    yield from _pay_sweeteners(books, teams)
    for job, team in teams.items():
        yield from WORK[job](books, team, bonuses[job])
    return True


def _workers(books: Ledger) -> list[Character]:
    return [each for each in books.fit if each.id not in books.diary.idle]


def _may(books: Ledger, character: Character, job: Job) -> bool:
    needs: dict[Job, Callable[[], object]] = {
        "Track": lambda: books.foes,
        "Recruit": lambda: books.has_a_berth,
        "Gamble": lambda: any(dice.holder == character.id for dice in books.serving("gambling")),
        "Train": lambda: not books.effect(character, "gains_no_xp"),
    }
    return bool(needs.get(job, lambda: True)()) and not (job in BARS and books.effect(character, BARS[job]))


def _fits(character: Character, team: list[Character]) -> bool:
    return len(team) < MAX_ON_A_JOB and not any(each.id in character.rivals for each in team)


def _teams(books: Ledger) -> Teams:
    teams: Teams = {job: [] for job in get_args(Job)}
    for each in _workers(books):
        if each.job and _may(books, each, each.job) and _fits(each, teams[each.job]):
            teams[each.job].append(each)
    return {job: team for job, team in teams.items() if team}


def _suggest(books: Ledger) -> None:
    """Each keeps last turn's job if it can. The rest are spread over the usual ones, after filling a short crew."""
    is_short = len(books.crew) < FULL_CREW and books.credits >= HIRING_FEE
    for each in books.crew:
        each.job = None if each.job == "Recruit" else each.job
    if is_short:
        _workers(books)[-1].job = "Recruit"
    for each in _workers(books):
        teams = _teams(books)
        if not any(each in team for team in teams.values()):
            open_jobs = [job for job in DEFAULT_JOBS if _may(books, each, job) and _fits(each, teams.get(job, []))]
            each.job = min(open_jobs, key=lambda job: len(teams.get(job, [])), default=None)


def _assignments(books: Ledger) -> Iterator[Deed]:
    def assign(character: Character, job: Job | None) -> Procedure[None]:
        """Whoever would be one too many, or will not work with them, makes way."""
        team = [character]
        for other in reversed(_teams(books).get(job, []) if job else []):
            if _fits(other, team):
                team.append(other)
        for other in books.crew:
            other.job = job if other in team else None if other.job == job else other.job
        yield from ()

    teams = _teams(books)
    for each in _workers(books):
        for job in (job for job in get_args(Job) if _may(books, each, job)):
            has_it = each in teams.get(job, [])
            yield Deed(each.id, job, partial(assign, each, None if has_it else job), rank="plain", chosen=has_it)


def _bought(books: Ledger, teams: Teams) -> list[str]:
    """The sweeteners that are switched on, and can be had."""
    bought: list[str] = []
    purse = books.credits
    for job, cost in BRIBES.items():
        if job in books.diary.sweeteners and job in teams and cost <= purse:
            bought, purse = [*bought, job], purse - cost
    if MAP in books.diary.sweeteners and "Track" in teams and books.serving("tracking"):
        bought.append(MAP)
    return bought


def _sweeteners(books: Ledger, teams: Teams) -> Iterator[Deed]:
    def switch(name: str) -> Procedure[None]:
        books.diary.sweeteners = tuple(sorted({*bought} ^ {name}))
        yield from ()

    bought = _bought(books, teams)
    for job, cost in BRIBES.items():
        if job in teams and cost <= books.credits:
            yield Deed(None, f"+1 to {job}", partial(switch, job), counted(cost, "Credit"), "plain", job in bought)
    if "Track" in teams and books.serving("tracking"):
        yield Deed(None, f"+{MAP_BONUS} to Track", partial(switch, MAP), "The local map", "plain", MAP in bought)


def _pay_sweeteners(books: Ledger, teams: Teams) -> Procedure[None]:
    bought = _bought(books, teams)
    yield from (books.earn(-cost, f"for +1 to {job}") for job, cost in BRIBES.items() if job in bought)
    if MAP in bought:
        yield books.use_up(books.serving("tracking")[0])


def _bonus(books: Ledger, job: Job, team: list[Character]) -> int:
    bought = _bought(books, _teams(books))
    charm = len(books.patrons) + int(sum(books.effect(each, "finds_patrons") for each in team))
    return len(team) + (job in bought) + {"Patron": charm, "Track": MAP_BONUS if MAP in bought else 0}.get(job, 0)


def _prospects(books: Ledger, teams: Teams) -> Iterator[str]:
    for job, team in teams.items():
        odds, is_sure = "", job == "Recruit" and len(books.crew) < FULL_CREW
        if job in ("Patron", "Track", "Recruit") and not is_sure:
            fails = min(max(SUCCEEDS_ON - 1 - _bonus(books, job, team), 0), 6) / 6
            odds = f", {percent(1 - fails ** (_recruiting_dice(books) if job == 'Recruit' else 1))}"
        fee = f", {HIRING_FEE} Credits for each recruit" if job == "Recruit" else ""
        yield f"{job}: {listed([each.name for each in team])}{odds}{fee}."


def _search(what: str, bonus: int, dice: int = 1) -> Procedure[int]:
    """By how much it succeeds, or below 0 fails."""
    needs = max(SUCCEEDS_ON - bonus, 1)
    die = max((yield from Roll(key="search", prompt=f"Looking for {what}: {needs}+.", count=dice, needs=needs)))
    yield Note(text=f"Looking for {what}, {die} + {bonus}: {'found' if die >= needs else 'no luck'}.")
    return die + bonus - SUCCEEDS_ON


def _find_a_patron(books: Ledger, team: list[Character], bonus: int) -> Procedure[None]:
    if (margin := (yield from _search("a Patron", bonus))) >= 0:
        known = list(books.patrons.values())
        yield from offer_a_job(books, (yield from at_random(known, "Which Patron")) if margin < len(known) else None)


def _train(books: Ledger, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        yield Note(text=f"{each.name} trains.")
        yield books.teach(each, 1)
        yield from spend_xp(books, each)


def _trade(books: Ledger, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        yield from occasion(books, each).roll_on("trade", as_a_job=True)
    if books.credits >= MORE_TRADE.cost:
        haggler = max(team, key=lambda each: books.effect(each, "trades_twice"))
        yield from occasion(books, haggler).play(MORE_TRADE, is_tempting=False)


def _recruiting_dice(books: Ledger) -> int:
    return 1 + bool(books.serving("recruiting"))


def _recruit(books: Ledger, team: list[Character], bonus: int) -> Procedure[None]:
    count = min(FULL_CREW - len(books.crew), len(team))
    if count <= 0:
        count = (yield from _search("a recruit", bonus, _recruiting_dice(books))) >= 0
    for _ in range(count):
        if books.credits < HIRING_FEE or not books.has_a_berth:
            yield Note(text=f"You cannot take on a recruit, who needs a berth and {HIRING_FEE} Credits.")
            return
        yield books.earn(-HIRING_FEE, "to hire a recruit")
        recruit = yield from join(occasion(books), TERMS["recruit"])
        books.diary.recruits += (recruit.id,)


def _explore(books: Ledger, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        yield from occasion(books, each).roll_on("exploration", as_a_job=True)


def _track(books: Ledger, team: list[Character], bonus: int) -> Procedure[None]:
    if (yield from _search("an Enemy", bonus)) >= 0 and books.foes:
        enemy = yield from pick("quarry", "Which Enemy have you found?", {each.label: each for each in books.foes})
        books.diary.tracked = enemy.id
        yield Note(text=f"Tracked down: {enemy.name}.")


def _gamble(books: Ledger, team: list[Character], _: int) -> Procedure[None]:
    for each in team:
        for dice in [thing for thing in books.serving("gambling") if thing.holder == each.id][:1]:
            die = yield from one_die("gamble", f"{each.name} gambles, and is caught on a 6.")
            yield books.earn(die, f"from {each.name}'s gambling")
            if die == 6:
                yield books.discard(dice, f"{each.name} is caught. Lost")
                yield from Ward(books, may_reroll=False).treat(each)


WORK: dict[Job, Callable[[Ledger, list[Character], int], Procedure[None]]] = {
    "Patron": _find_a_patron,
    "Train": _train,
    "Trade": _trade,
    "Recruit": _recruit,
    "Explore": _explore,
    "Track": _track,
    "Gamble": _gamble,
}
