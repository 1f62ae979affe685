"""Pay, injuries and experience (pages 36 and 37), as a report for the player's own campaign sheet."""

from collections.abc import Iterator

from engine.five_parsecs.figures.profile import GUEST, Profile
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress, fallen, spend_star
from engine.play.asks import Choose, Option, Procedure, Roll
from engine.play.catalogue import Chart, Row, entries_of, read_data
from engine.play.dice import one_die
from engine.play.facts import advance
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import counted
from engine.table.pieces import Figure

LEAST_PAY_FOR_A_WIN = 3


class Injury(Row):
    is_fatal: bool = False
    lowers: str | None = None
    sick_bay: int = 0
    rolled: bool = False
    xp: int = 0

    @property
    def does_harm(self) -> bool:
        return self.is_fatal or self.sick_bay > 0


INJURIES = Chart("injury", entries_of(Injury, read_data(__package__, "injuries.toml")))


def settle_up(now: Now) -> Procedure[None]:
    progress, options = Progress.of(now()), Options.of(now().table)
    die = yield from Roll(key="pay", prompt="Roll for pay.", side="player")
    pay = max(die[0], LEAST_PAY_FOR_A_WIN * (progress.result == "player")) + options.more_pay
    lines, lessons, may_reroll = [f"Pay: {counted(pay, 'Credit')}."], {}, options.injury_reroll
    for figure, profile in fallen(now(), "player"):
        words, lessons[figure.id], may_reroll = yield from _injury(now, figure, profile, may_reroll)
        lines.append(f"{figure.label}: {words}.")
    lines += _experience(now(), lessons)
    lines += yield from _captive(now())
    yield advance(" ".join(lines), aftermath=[*progress.aftermath, *lines], is_settled=True)


def rainy_day(now: Now) -> Procedure[None]:
    (die,) = yield from Roll(key="fund", prompt="Roll for the rainy day fund.", side="player")
    line = f"Rainy day fund: {counted(die, 'Credit')}."
    yield spend_star(now(), "star_rainy_day")
    yield advance(line, aftermath=[*Progress.of(now()).aftermath, line])


def _injury(now: Now, figure: Figure, profile: Profile, may_reroll: bool) -> Procedure[tuple[str, int, bool]]:
    """In words, the XP that it brings, and whether the re-roll is still to be had."""
    if cures := profile.sources("skips_injury"):
        return f"the {cures[0]} is used up, and there is no injury", 0, may_reroll
    while True:
        roll = yield from one_die("injury", f"{figure.label}'s injury.", figure, sides=100)
        leeway = int(profile.effect("eases_injury"))
        within_reach = (INJURIES.at(each) for each in range(max(roll - leeway, 1), min(roll + leeway, 100) + 1))
        injury = min(
            within_reach, key=lambda each: (each.is_fatal, bool(each.lowers), each.sick_bay, -each.xp, -each.up_to)
        )
        escapes = [Option(key="again", label="Roll again")] * may_reroll
        escapes += [Option(key="star", label="★ Looked worse than it was")] * Options.of(now().table).star_looked_worse
        reply, accept = "accept", Option(key="accept", label="Accept", rank="main")
        if injury.does_harm and escapes:
            reply = yield from Choose(
                key="injury", prompt=f"{figure.label}: {injury.name}.", options=(accept, *escapes)
            )
        if reply != "again":
            break
        may_reroll = False
    if reply == "star":
        yield spend_star(now(), "star_looked_worse")
        return "it looked worse than it was", 0, may_reroll
    if injury.is_fatal and profile.effect("escapes_death"):
        return f"{injury.name}, unless this is its first time", 0, may_reroll
    turns = (
        (yield from one_die("sick bay", "Turns in sick bay.", figure, sides=injury.sick_bay))
        if injury.rolled
        else injury.sick_bay
    )
    turns += bool(turns and profile.effect("heals_slowly"))
    cure = (
        f"{counted(turns, 'Credit')} in repairs"
        if profile.effect("is_repaired")
        else f"{counted(turns, 'turn')} in sick bay"
    )
    effects = {f"{injury.lowers} -0.5": injury.lowers, cure: turns}
    return ", ".join([injury.name, *(words for words, holds in effects.items() if holds)]), injury.xp, may_reroll


def _experience(state: State, lessons: dict[str, int]) -> Iterator[str]:
    progress, options = Progress.of(state), Options.of(state.table)
    survivors = [(figure, Profile.of(figure)) for figure in state.table.figures if figure.side == "player"]
    earnings = []
    for figure, profile in (*survivors, *fallen(state, "player")):
        xp = 1 if profile.fell is not None else 3 if progress.result == "player" else 2
        xp += (figure.id == progress.first_blood) + (figure.id in progress.leader_slayers) + lessons.get(figure.id, 0)
        xp += bool(profile.kills and profile.effect("xp_for_a_kill")) + options.more_xp - options.less_xp
        earnings.append(f"{figure.label} {0 if profile.effect('gains_no_xp') or profile.role == GUEST else xp}")
    yield f"XP: {', '.join(earnings)}."
    if progress.is_tough:
        yield "The enemy was Tough: 1 more XP for whomever you choose."
    if options.opponent == "two players":
        yield "You faced a player: 1 more XP for whomever they choose."


def _captive(state: State) -> Procedure[list[str]]:
    collars = [
        name
        for figure in state.table.figures
        if figure.side == "player"
        for name in Profile.of(figure).sources("recruits_a_casualty")
    ]
    defeated = {f"at:{figure.id}": figure.label for figure, _ in fallen(state, "enemy")}
    if not (collars and defeated):
        return []
    options = (
        *(Option(key=key, label=label) for key, label in defeated.items()),
        Option(key="no", label="Nobody", rank="main"),
    )
    reply = yield from Choose(key="captive", prompt=f"Use the {collars[0]} on whom?", options=options)
    return [f"{defeated[reply]} joins the crew, and the {collars[0]} is used up."] if reply in defeated else []
