"""The table, shaded by how an ordinary figure standing in the middle of each cell would be seen."""

from functools import partial

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.play.marks import Shading
from engine.play.ruleset import Overlay
from engine.play.shading import Threat, shade_sight, threat_map
from engine.table.arrays import NOTHING, Bools
from engine.table.pieces import Table
from engine.table.stances import Stances


def sight_map(field: Battlefield, combatant: Combatant) -> Shading:
    def exposure(places: Stances) -> tuple[Bools, Bools]:
        aim = Aim(Firer.standing(field, combatant), places)
        return aim.sight, aim.sight & ~aim.cover

    return shade_sight(field.scene, field.table.size, exposure)


def threats(table: Table) -> Overlay:
    """Shade the ground where some enemy has range and a clear line of fire from where it stands."""
    field = Battlefield(table)

    def exposure(enemy: Combatant, places: Stances) -> tuple[Bools, Bools]:
        aim = Aim(Firer.standing(field, enemy), places)
        has_a_line = aim.sight & (aim.friend == NOTHING)
        return has_a_line, has_a_line & ~aim.cover

    ranges = {each: max(gun.range for gun in each.profile.guns) for each in field.side("enemy") if each.profile.guns}
    dangers = (Threat(each.stance, reach, partial(exposure, each)) for each, reach in ranges.items())
    return threat_map(field.scene, table.size, dangers)
