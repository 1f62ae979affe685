"""Resolves a battle's aftermath: unit losses, Campaign Points and the effect on the war (pages 96, 105 and 106)."""

from collections.abc import Collection

from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import faces
from engine.tactics.campaign.records import Veteran
from engine.tactics.campaign.story import wear_down
from engine.tactics.campaign.war import War
from engine.tactics.scenarios.scenario import Kind

DEVASTATED_FOR = 2
WITHOUT_VICTORY_POINTS = {"player": 3, "draw": 2, "enemy": 1}
SCALE: dict[Kind, float] = {"Skirmish": 0.5, "Grand Battle": 1.5}


def aftermath(war: War) -> Procedure[None]:
    if not (report := war.report):
        return
    sit_out(war, report.fielded)
    for veteran in (each for each in war.living if each.id in report.fielded):
        veteran.battles, veteran.may_refit = veteran.battles + 1, False
        if veteran.id in report.destroyed:
            yield from _fate(veteran)
    dice = yield from Roll(key="campaign points", prompt="Campaign Points: the best two of three dice.", count=3)
    bonus = WITHOUT_VICTORY_POINTS[report.result] if report.victory_points is None else report.victory_points
    war.points += (earned := sum(sorted(dice)[1:]) + bonus)
    yield Note(
        text=f"With the best two of {faces(dice)}, and {bonus} for the battle,"
        f" you earn {earned} Campaign Points and have {war.points}."
    )
    if (region := war.own_zone) and report.result != "draw":
        worth = SCALE.get(report.scenario or war.briefing.scenario.kind, 1) if war.terms.battle_scale else 1
        region.wins[report.result] = region.wins.get(report.result, 0) + worth
    if war.strike and war.strike == report.result:
        yield from wear_down(war, war.strike, "The Critical Strike")
    war.last_result, war.report, war.strike = report.result, None, None
    war.fights, war.fought, war.briefing.support = war.fights + 1, war.fought + 1, ()


def sit_out(war: War, fielded: Collection[str]) -> None:
    for veteran in (each for each in war.living if each.id not in fielded):
        veteran.rest, veteran.is_weakened = max(veteran.rest - 1, 0), False


def _fate(veteran: Veteran) -> Procedure[None]:
    die = yield from one_die("losses", f"{veteran.name} was destroyed. Roll for what becomes of it.")
    veteran.is_lost, veteran.rest = die == 1, max(veteran.rest, DEVASTATED_FOR if die == 2 else 0)
    veteran.is_weakened |= (is_weakened := die == 3 and veteran.design.template.type != "individual")
    fates = {1: "is lost for good", 2: f"is devastated, and out for {DEVASTATED_FOR} battles"}
    fate = "is weakened until it sits out a battle" if is_weakened else fates.get(die, "is fit for the next battle")
    yield Note(text=f"{veteran.name} {fate} (rolled {die}).")
