"""Choices that the player makes figure by figure."""

from collections.abc import Collection
from dataclasses import replace

from engine.play.asks import Choose, Menu, Option, Procedure
from engine.play.game import Now
from engine.play.wording import that_hold
from engine.squads.deciding import choose, decide
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import HOLD_FIRE, FireOptions, FirePlan, fire_plans
from engine.tactics.troops.units import Unit
from engine.tactics.turns.activation import open_fire, scan
from engine.tactics.turns.observation import targets_to_spot

BEST = "The likeliest to do damage"
BACK = Option(key="back", label="Back", rank="main")


def pick_a_weapon(unit: Unit, fire_options: FireOptions) -> Procedure[FireOptions]:
    armed = {each.id: each for each in unit.combatants if each.profile.guns}
    figures = tuple(
        Option(key=each.id, label=each.label, detail=fire_options.weapons.get(each.id, ""), figure=each.id)
        for each in armed.values()
    )
    figure = figures[0].key
    if len(figures) > 1:
        figure = yield from Choose(key="whose", prompt="Whose weapon?", options=(*figures, BACK))
    if figure not in armed:
        return fire_options
    arms = {arm.name: arm.weapon.summary for arm in armed[figure].profile.guns} | {HOLD_FIRE: "", BEST: ""}
    options = tuple(Option(key=name, label=name, detail=summary) for name, summary in arms.items())
    name = yield from Choose(key="weapon", prompt=f"What does {armed[figure].label} fire?", options=options)
    others = {each: weapon for each, weapon in fire_options.weapons.items() if each != figure}
    return replace(fire_options, weapons=others if name == BEST else others | {figure: name})


def split_actions(now: Now, unit: Unit, dashed: Collection[str], fire_options: FireOptions) -> Procedure[None]:
    """Ask each figure's own action, and carry them out (page 28)."""
    field = Battlefield.of(now)
    doing: dict[str, list[str]] = {}
    for each in (each for each in unit.combatants if each.id not in dashed):
        allowed = {
            "Fire": True,
            "Overwatch": field.options.overwatch and not (field.options.strict_overwatch and each.profile.moved),
            "Regroup": unit.suppression,
            "Scan": targets_to_spot(field, unit),
            "Nothing": True,
        }
        labels = {name.lower(): name for name in that_hold(allowed)}
        action = yield from choose("split", f"What does {each.label} do?", labels, "fire", figure=each.id)
        doing.setdefault(action, []).append(each.id)
    if count := len(doing.get("regroup", ())):
        yield unit.suppressed_by(-count, f"{count} of {unit.label} regroup.")
    if watchers := doing.get("overwatch"):
        yield unit.set(f"{len(watchers)} of {unit.label} go on Overwatch.", overwatch=True, watchers=watchers)
    if "scan" in doing:
        yield from scan(now, unit)
    field, menu = Battlefield.of(now), Menu[FirePlan]()
    firers = field.get(unit.id) if "fire" in doing else None
    for plan in fire_plans(field, firers, replace(fire_options, firers=doing["fire"])) if firers else ():
        menu.add(plan, plan.target.id, plan.target.label, rank="plain" if menu.options else "main")
    if menu.options:
        ask = Choose(key="target", prompt="At whom?", options=menu.options)
        yield from open_fire(now, menu[(yield from decide(field, unit.side, ask))])
