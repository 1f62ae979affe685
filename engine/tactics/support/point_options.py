"""The Support options that land on a point of the table (pages 67 and 68)."""

import math
from collections.abc import Iterator

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Add, Note
from engine.play.game import Now
from engine.play.sides import other
from engine.play.wording import inches, mid_sentence, that_hold
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.concealment import concealed, reveal
from engine.tactics.components.hazards import standing_in
from engine.tactics.components.items import uncover
from engine.tactics.components.mines import Minefield, detect
from engine.tactics.firing.blasts import explode
from engine.tactics.firing.hits import Hit
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.ground.spots import feature_at, is_clear_of, sees_point
from engine.tactics.ground.zones import cloud, disc, zone
from engine.tactics.progress import Progress, Request
from engine.tactics.scenarios.evolving import UNKNOWN, Unknown
from engine.tactics.scenarios.goals import open_goals
from engine.tactics.support.base import Aimed, Caller, Proposal, aim_of, between
from engine.tactics.terrain_fields import Duration
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import Weapon
from engine.tactics.turns.picking_points import scattered

DENIAL_RADIUS = 3
SCANNER_RADIUS = 2


class AreaDenial(Aimed):
    summary = f'Nobody enters the {DENIAL_RADIUS}" round a point, for the rest of the round'

    def objection(self, caller: Caller, point: Point) -> str:
        is_free = is_clear_of(caller.field.combatants, point, caller.field.far(DENIAL_RADIUS))
        return super().objection(caller, point) if is_free else f'There are troops within {DENIAL_RADIUS}" of it.'

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        for enemy in (each for each in caller.enemies_in_sight() if not (each.has_acted or each.is_a_gun_crew)):
            for gap in (2, 3.5):
                yield Proposal(point=between(enemy.centre, caller.unit.centre, caller.field.far(DENIAL_RADIUS) + gap))

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        """Mark the area. It shrinks to leave out any troops who have come near since the call."""
        field, point = Battlefield.of(now), aim_of(request)
        radius = min(field.far(DENIAL_RADIUS), gap_to_point(field.combatants, point) - 0.1)
        if radius < 0.5:
            yield Note(text="There are troops on the spot, so the Area Denial is called off.")
            return
        piece = Duration(for_a_round=True).on(zone(field.table, disc(point, radius), "Area Denial", impassable=True))
        yield Add(terrain=piece, text="The marked area is Impassable for the rest of the round.")


class FireSupport(Aimed):
    def __init__(self, damage: int, radius: float, bonus: int = 0, dice: int = 1) -> None:
        self._weapon = Weapon(name="Fire Support", damage=damage, dice=dice, traits=("area",))
        self._radius, self._bonus = radius, bonus
        remarks = that_hold({f"{dice} damage dice": dice > 1, f"{bonus:+} to hit": bonus})
        self.summary = ", ".join([f"Damage {damage} within {inches(radius)} of where it scatters to", *remarks])

    def objection(self, caller: Caller, point: Point) -> str:
        return "" if sees_point(caller.field, caller.own, point) else "None of your troops can see that point."

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        def worth(unit: Unit) -> float:
            return sum(Hit(each, self._weapon).expected for each in unit.combatants)

        for enemy in sorted(filter(worth, caller.field.enemies(caller.unit)), key=worth, reverse=True):
            point = min((each.figure.at for each in enemy.combatants), key=lambda at: math.dist(at, enemy.centre))
            if is_clear_of(caller.own, point, caller.field.far(self._radius + 6)):
                yield Proposal(point=point)

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        point = yield from scattered(now, aim_of(request))
        said = f"The strike lands {inches(math.dist(point[:2], aim_of(request)))} off"
        yield from explode(now, said, point, self._weapon, self._radius, self._bonus)


class MineLaying(Aimed):
    summary = 'A minefield of 4" by 2". It scatters'

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        points = (between(each.centre, caller.unit.centre, caller.field.far(5)) for each in caller.enemies_in_sight())
        return (Proposal(point=each) for each in points if is_clear_of(caller.own, each, caller.field.far(8)))

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        point = yield from scattered(now, aim_of(request))
        yield Minefield(is_hidden=False).at(now(), point[:2])


class Obscuration(Aimed):
    summary = "Smoke that blocks sight, for the rest of the round"

    def choices(self, caller: Caller) -> dict[str, str]:
        return {str(radius): f'{radius}" round the point' for radius in (4, 2, 6)}

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        """Put smoke on a gun or a vehicle that has yet to fire."""
        for enemy in caller.enemies_in_sight():
            if not enemy.has_acted and (enemy.is_a_vehicle or enemy.is_a_gun_crew):
                yield Proposal("2", enemy.lead.figure.at)

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        smoke = cloud(Battlefield.of(now), aim_of(request), "Obscuration", float(request.choice), difficult=True)
        piece = Duration(for_a_round=True).on(smoke)
        yield Add(terrain=piece, text="The marked area is obscured for the rest of the round.")


class ScannerSweep(Aimed):
    summary = "Shows what is hidden in a feature, or at a point"

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        for enemy in caller.enemies_in_sight():
            if enemy.is_hidden or enemy.markers.uncertain:
                yield Proposal(point=enemy.lead.figure.at)
        if caller.side == "player":
            yield from (Proposal(point=each.at) for each in caller.field.table.objectives if each.name == Unknown.label)

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        field, before, point = Battlefield.of(now), now(), aim_of(request)
        feature, patch = feature_at(field, point), disc(point, field.far(SCANNER_RADIUS))
        swept = patch.union(feature.footprint.shape) if feature else patch
        for unit, hideout in concealed(now(), other(request.side)):
            if hideout is feature:
                yield from reveal(now, unit, hideout, "The scanner has found somebody.")
        yield from detect(now, swept.intersects, "The scanner shows a minefield.")
        for item in Progress.of(now()).hidden_items:
            if swept.covers(shapely.Point(item.at)):
                yield from uncover(now, item, f"The scanner shows {mid_sentence(item.label)}.")
        for unit in dict.fromkeys(map(field.unit_of, standing_in(field, swept))):
            if unit.side != request.side and (unit.markers.uncertain or unit.markers.hidden):
                yield unit.set(f"The scanner shows {unit.label}.", uncertain=False, hidden=False)
        for goal in open_goals(now()):
            rules = Unknown(now, goal.id)
            is_swept = any(swept.covers(shapely.Point(each.at)) for each in rules.markers)
            if is_swept and goal.kind == UNKNOWN and goal.side == request.side:
                yield from rules.reveal()
        if now() is before:
            yield Note(text="The scanner shows nothing.")
