"""Hits on vehicles and gun teams (Vehicle Damage)."""

from collections.abc import Iterator, Sequence

from engine.fubar.armies.points import weapon_cost
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.losses import roll_saves
from engine.fubar.firing.shot import Hit
from engine.fubar.rolling import roll
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.profile import Damage
from engine.play.asks import Choose, Menu, Procedure
from engine.play.facts import Add, Fact, Note, Remove
from engine.play.game import Now
from engine.play.wording import faces
from engine.squads.deciding import decide
from engine.squads.hulls import wreck_of

DAMAGE_TABLE: dict[int, Damage] = {1: "stunned", 2: "sensors", 3: "drive", 4: "immobilised", 5: "weapon", 6: "weapon"}
DESTROYED, NO_SURVIVORS = 7, 8
EFFECTS: dict[Damage, str] = {
    "stunned": "its crew is stunned",
    "sensors": "its sensors are hit",
    "drive": "its drive is damaged",
    "immobilised": "it is immobilised",
    "weapon": "a weapon is destroyed",
}


def hit_vehicle(now: Now, figure: str, hits: Sequence[Hit]) -> Procedure[None]:
    """Roll the saves and the damage for one volley's hits on a vehicle or a gun team."""
    field = Battlefield.of(now)
    vehicle = field.combatant(figure)
    if on_the_crew := sum(hit.is_on_the_crew for hit in hits):
        shaken = min(vehicle.profile.crew_hits + on_the_crew, vehicle.training.suppression_limit)
        yield vehicle.set(f"{vehicle.label}'s crew is hit: -{shaken} to its next activation.", crew_hits=shaken)
    unsaved = yield from roll_saves(now, field.unit_of(vehicle), [hit for hit in hits if not hit.is_on_the_crew])
    yield from take_damage(now, figure, unsaved)


def take_damage(now: Now, figure: str, unsaved: Sequence[Hit]) -> Procedure[None]:
    for earlier, hit in enumerate(unsaved):
        if not Battlefield.of(now).has(figure):
            return
        vehicle, bonus = Battlefield.of(now).combatant(figure), f" +{earlier}" if earlier else ""
        what = f"Damage to {vehicle.label}'s {hit.facing}" if vehicle.is_a_vehicle else f"Damage to {vehicle.label}"
        dice = yield from roll(now, "damage", f"{what}.", hit.by or vehicle, 1 if hit.facing == "side" else 2)
        field = Battlefield.of(now)
        vehicle = field.combatant(figure)
        result = _first_new_result(vehicle, (min if hit.facing == "front" else max)(dice) + earlier)
        effect = f", {EFFECTS[DAMAGE_TABLE[result]]}" if result in DAMAGE_TABLE else ""
        yield Note(text=f"{what}: {faces(dice)}{bonus}{effect}.")
        if result >= DESTROYED:
            yield from destroyed(field, vehicle, hit.by, has_survivors=result < NO_SURVIVORS)
        else:
            yield vehicle.set(damage=[*vehicle.profile.damage, DAMAGE_TABLE[result]])
            yield from _lose_a_weapon(field, vehicle) if DAMAGE_TABLE[result] == "weapon" else ()


def _first_new_result(vehicle: Combatant, result: int) -> int:
    suffered = {*vehicle.profile.damage, *([] if vehicle.profile.arms else ["weapon"])}
    higher = range(min(result, NO_SURVIVORS), NO_SURVIVORS + 1)
    return next(each for each in higher if DAMAGE_TABLE.get(each) not in suffered)


def _lose_a_weapon(field: Battlefield, vehicle: Combatant) -> Procedure[None]:
    menu = Menu[int]()
    for weapon, slot in sorted(dict(vehicle.profile.arms).items(), key=lambda arm: weapon_cost(arm[0])):
        menu.add(slot, str(slot), weapon.name, detail=weapon.summary, rank="plain" if menu.options else "main")
    ask = Choose(key="lost weapon", prompt=f"Which weapon does {vehicle.label} lose?", options=menu.options)
    slot = menu[(yield from decide(field, vehicle.side, ask))]
    yield vehicle.set(f"That is its {vehicle.profile.weapons[slot].name}.", wrecked=[*vehicle.profile.wrecked, slot])


def wreckage(field: Battlefield, vehicle: Combatant) -> Iterator[Fact]:
    """Add a vehicle's wreck to the table, unless it would lie on top of a figure."""
    others = (each for each in field.combatants if each.id != vehicle.id)
    if vehicle.is_a_vehicle and all(vehicle.stance.gap_to(each.stance)[0] > -0.05 for each in others):
        yield Add(terrain=wreck_of(vehicle))


def destroyed(
    field: Battlefield, vehicle: Combatant, by: Combatant | None = None, *, has_survivors: bool = True
) -> Iterator[Fact]:
    """Remove a destroyed vehicle or gun team. Survivors stay aboard until the next step gets them out."""
    killer = by and by.id
    yield Remove(figure=vehicle.id, is_a_casualty=True, by=killer, text=f"{vehicle.label} is destroyed.")
    yield from wreckage(field, vehicle)
    for unit in () if has_survivors else field.passengers(field.unit_of(vehicle)):
        yield unit.set(f"Nobody of {unit.label} gets out.", away=None, waiting=[])
        for each in unit.combatants:
            yield Add(figure=each.figure.model_copy(update={"at": vehicle.figure.at, "miniature": None}))
            yield Remove(figure=each.id, is_a_casualty=True, by=killer)
