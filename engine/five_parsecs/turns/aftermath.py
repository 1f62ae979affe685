"""Reports the pay, injuries and experience of a battle outside a campaign, for the player's own sheet."""

from collections.abc import Iterator

from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.muster.characters import ABILITIES
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress, fallen, spend_star
from engine.five_parsecs.report import Report
from engine.five_parsecs.turns.injuries import InjuryRoller
from engine.play.asks import Choose, Option, Procedure, Roll
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import counted


def resolve_aftermath(now: Now) -> Procedure[None]:
    progress, options, report = Progress.of(now()), Options.of(now().table), Report.of(now())
    (die,) = yield from Roll(key="pay", prompt="Roll for pay.", side="player")
    yield Note(text=f"The roll for pay is {die}.")
    lines, injury_xp = [f"Pay: {counted(report.pay(die, options), 'Credit')}."], {}
    roller = InjuryRoller(options.injury_reroll, options.star_looked_worse)
    for figure, profile in fallen(now(), "player"):
        words, injury_xp[figure.id] = yield from _injury(now, figure.label, profile, roller)
        lines.append(f"{figure.label}: {words}.")
    lines += _experience(now(), injury_xp)
    lines += yield from _captive(now())
    yield Progress.set(" ".join(lines), aftermath=[*progress.aftermath, *lines], is_settled=True)


def rainy_day(now: Now) -> Procedure[None]:
    (die,) = yield from Roll(key="fund", prompt="Roll for the rainy day fund.", side="player")
    line = f"Rainy day fund: {counted(die, 'Credit')}."
    yield spend_star(now(), "star_rainy_day")
    yield Progress.set(line, aftermath=[*Progress.of(now()).aftermath, line])


def _injury(now: Now, name: str, profile: Profile, roller: InjuryRoller) -> Procedure[tuple[str, int]]:
    """Roll a casualty's injury, and return its description and the XP that it gives."""
    if cures := profile.sources("skips_injury"):
        return f"the {cures[0]} is used up, and there is no injury", 0
    if not (wound := (yield from roller.roll(name, profile))):
        yield spend_star(now(), "star_looked_worse")
        return "it looked worse than it was", 0
    injury, turns = wound.injury, wound.turns + 1 if wound.turns and profile.effect("heals_slowly") else wound.turns
    if injury.is_fatal and profile.effect("escapes_death"):
        return f"{injury.name}, unless this is its first time", 0
    lasting = f", {ABILITIES[injury.lowers]} -0.5" if injury.lowers else ""
    unit, cure = ("Credit", "repairs") if profile.effect("is_repaired") else ("turn", "sick bay")
    recovery = f", {counted(turns, unit)} in {cure}" if turns else ""
    return f"{injury.name}{lasting}{recovery}", injury.xp


def _experience(state: State, injury_xp: dict[str, int]) -> Iterator[str]:
    progress, options, report = Progress.of(state), Options.of(state.table), Report.of(state)
    earnings = []
    for figure in (each for each in (*state.table.figures, *state.removed) if each.side == "player"):
        profile = Profile.of(figure)
        record = report.services[profile.character or figure.id]
        xp = report.experience(record, profile, options) + injury_xp.get(figure.id, 0)
        earnings.append(f"{figure.label} {0 if profile.effect('gains_no_xp') or record.is_a_guest else xp}")
    yield f"XP: {', '.join(earnings)}."
    if progress.is_tough:
        yield "The enemy was Tough: 1 more XP for whomever you choose."
    if options.opponent == "two players":
        yield "You faced a player: 1 more XP for whomever they choose."


def _captive(state: State) -> Procedure[list[str]]:
    crew = [Profile.of(figure) for figure in state.table.figures if figure.side == "player"]
    collars = [name for profile in crew for name in profile.sources("recruits_a_casualty")]
    defeated = {f"at:{figure.id}": figure.label for figure, _ in fallen(state, "enemy")}
    if not (collars and defeated):
        return []
    options = [Option(key=key, label=label) for key, label in defeated.items()]
    options.append(Option(key="no", label="Nobody", rank="main"))
    reply = yield from Choose(key="captive", prompt=f"Use the {collars[0]} on whom?", options=tuple(options))
    return [f"{defeated[reply]} joins the crew, and the {collars[0]} is used up."] if reply in defeated else []
