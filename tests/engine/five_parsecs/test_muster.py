from itertools import combinations, pairwise

import pytest
import shapely

from engine.five_parsecs.figures.profile import GEAR
from engine.five_parsecs.muster.characters import FINDS, ORIGINS
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.play.catalogue import D100Row, D100Table
from engine.table.layouts import generated_table
from engine.table.records import InputError
from tests.support.five_parsecs_battle import Battle
from tests.support.tables import box, crew, footprint, piece


def quick_battle(*pieces, options=None, seed=1, **values):
    return Battle(*pieces, phase="setup", seed=seed, **options or {}).submit("quick-battle", **values)


def clusters(combatants, gap):
    shapes = shapely.union_all([footprint(each.figure).buffer(gap / 2) for each in combatants])
    return [part.buffer(-gap / 2) for part in shapely.get_parts(shapes)]


def test_the_tables_are_whole():
    assert [len(chart.names) for chart in (OPPOSITIONS, *ORIGINS)] == [27, 25, 17, 23]
    assert all(name in GEAR for chart in FINDS.values() for name in chart.names)
    assert [OPPOSITIONS.at(roll).name for roll in (1, 7, 8, 100)] == ["Gang", "Gang", "Punks", "Assassins"]
    with pytest.raises(ValueError, match="does not cover"):
        D100Table("short", [D100Row(name="only", up_to=99)])


@pytest.mark.parametrize("opposition", list(OPPOSITIONS), ids=lambda each: each.name)
def test_each_opposition_has_its_boss_and_specialist(opposition):
    battle = quick_battle(opposition=opposition.name, enemies=4, crew="the figures on the table")
    boss, trooper, _, specialist = (combatant.profile for combatant in battle.field.side("enemy"))
    has_a_boss = opposition.name != "Battle droids"
    assert (boss.leader, boss.combat_skill - trooper.combat_skill) == (has_a_boss, has_a_boss)
    assert boss.toughness >= 4
    assert ("hand gun" in [weapon.name for weapon in boss.weapons]) == has_a_boss
    assert specialist.weapons[0].name == opposition.specialist.replace("none", opposition.weapon)
    assert battle.progress.enemy_morale == opposition.morale


def test_black_ops_are_as_the_book_has_them():
    trooper = quick_battle(opposition="Black ops", enemies=3)["enemy-2"].profile
    assert (trooper.speed, trooper.combat_skill, trooper.toughness, trooper.ai) == (6, 2, 5, "tactical")


def test_numbers_and_the_options_that_change_them():
    def sizes(**options):
        forces = (
            quick_battle(opposition="Punks", crew="the figures on the table", seed=seed, options=options)
            for seed in range(6)
        )
        return [len(battle.field.side("enemy")) for battle in forces]

    usual = sizes()
    assert len(set(usual)) > 1
    assert all(3 <= size <= 8 for size in usual)
    assert sizes(more_enemies=True) == [size + 1 for size in usual]
    assert sizes(fewer_enemies=True) == [size - 1 for size in usual]
    second = quick_battle(opposition="Punks", options={"separate_lieutenant": True})["enemy-2"].profile
    assert (second.role, second.combat_skill) == ("Lieutenant", 1)


@pytest.mark.parametrize(("opposition", "groups", "apart"), [("Gang", 1, 0), ("Enforcers", 3, 8), ("Slavers", 2, 6)])
def test_the_enemy_deploys_by_its_type(opposition, groups, apart):
    enemies = quick_battle(opposition=opposition, enemies=7).field.side("enemy")
    teams = sorted(clusters(enemies, 1.3), key=lambda team: team.centroid.x)
    assert len(teams) == groups
    assert all(left.distance(right) == pytest.approx(apart, abs=0.3) for left, right in pairwise(teams))
    assert all(one.range_to(other) >= 0.999 for one, other in combinations(enemies, 2))


def test_both_sides_deploy_clear_of_the_terrain_and_eighteen_inches_apart(seed):
    terrain = [each.as_json() for each in generated_table(seed, pieces=22).terrain]
    battle = quick_battle(*terrain, seed=seed, odd_balls=2)
    solids = [each for each in battle.start.terrain if each.kind not in ("area", "field") and not each.crest]
    for combatant in battle.field.combatants:
        assert not any(
            shapely.Polygon(each.outline).buffer(-0.01).intersects(footprint(combatant.figure)) for each in solids
        )
    crew_members = battle.field.side("player")
    assert (len(crew_members), battle.ask.warnings) == (5, ())
    assert all(one.profile.weapons for one in crew_members)
    assert len({one.profile.species.name for one in crew_members}) == 3


def test_the_crews_ground_is_shaded_and_a_figure_outside_it_is_flagged():
    battle = quick_battle(crew("vex", 18, 2), opposition="Gang", crew="the figures on the table")
    (area,) = battle.ask.backdrop()
    nearest = min(
        shapely.Polygon(area.rings[0]).distance(footprint(each.figure)) for each in battle.field.side("enemy")
    )
    assert nearest == pytest.approx(18, abs=0.05)
    assert "from the enemy: vex" in battle.move("vex", 18, 20).ask.warnings[0]
    assert battle.play("Start").ask.key == "reactions"


def test_a_table_with_no_room_is_refused():
    with pytest.raises(InputError, match="no room for"):
        quick_battle(piece("field", box(0, 15, 36, 36), impassable=True))
