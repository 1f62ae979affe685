"""Characters that go between Five Parsecs and Tactics, and come back."""

from functools import partial

import pytest

from engine.five_parsecs.figures.items import ITEMS
from engine.five_parsecs.figures.weapons import WEAPONS
from engine.five_parsecs.muster.characters import ABILITIES
from engine.play.forms import HEADING_SEPARATOR
from engine.tactics.troops import weapons as tactics_weapons
from engine.tactics.troops.profile import Profile
from tests.support import five_parsecs_campaign, tactics_campaign
from tests.support.squad_battle import loner
from tests.support.tactics_battle import Battle


def to_tactics(crew):
    war = tactics_campaign.Commanding(tactics_campaign.war_of(units=(), points=3, name="War"))
    war.visitors = partial(five_parsecs_campaign.RULES.export_characters, crew.game.state)
    return war.submit("visitor")


def to_five_parsecs(war, **values):
    crew = five_parsecs_campaign.Playing(five_parsecs_campaign.campaign_of(step="crew"))
    crew.visitors = partial(tactics_campaign.RULES.export_characters, war.game.state)
    return crew.submit("visitor", **values)


def ash_with(*kit, **fields):
    return five_parsecs_campaign.Playing(five_parsecs_campaign.campaign_of({"name": "Ash", "kit": kit, **fields}))


def figure_of(war):
    return war.campaign.living[0].design.figures()[0]


def profile_of(war):
    return Profile.model_validate(figure_of(war))


@pytest.mark.parametrize("gear", [each.name for each in ITEMS if each.effects.keys() & ABILITIES.keys()])
def test_gear_stays_behind_with_its_bonuses(gear):
    there = profile_of(war := to_tactics(ash_with(gear)))
    back = to_five_parsecs(war)["Ash"]
    assert [(each.reactions, each.speed, each.toughness) for each in (there, back)] == [(1, 4, 3)] * 2
    assert f"Left behind: {gear}." in war.story


def test_an_odd_balls_bonuses_are_its_own():
    assert profile_of(to_tactics(ash_with("frag vest", species="space brute"))).toughness == 4


@pytest.mark.parametrize("weapon", list(WEAPONS), ids=lambda each: each.name)
def test_a_weapon_arrives_as_it_is_and_comes_back_the_same(weapon):
    (arm,) = profile_of(war := to_tactics(ash_with(weapon.name))).arms
    there = arm.weapon
    assert (there.range, there.shots, there.damage) == (weapon.range, weapon.shots or 1, weapon.damage)
    assert (there.supply if arm.is_limited else 0) == weapon.uses
    (back,) = to_five_parsecs(war).campaign.things.values()
    assert (back.name, back.weapon) == (weapon.name, weapon)


def test_dazzle_grenades_shock_and_do_no_harm():
    (arm,) = profile_of(to_tactics(ash_with("dazzle grenades"))).arms
    assert (arm.is_thrown, arm.weapon.is_harmless, arm.weapon.has("shock"), arm.weapon.has("area")) == (True,) * 4


def test_permanent_fittings_and_the_count_of_grenades_come_back_but_a_sight_stays_behind():
    rifle = {"name": "rifle", "fittings": ("upgrade kit", "tweaked gun sight")}
    war = to_tactics(ash_with(rifle, {"name": "frakk grenades", "left": 5}))
    assert profile_of(war).arms[0].weapon.range == 26
    back = [each.label for each in to_five_parsecs(war).campaign.things.values()]
    assert back == ["rifle + upgrade kit", "frakk grenades (5)"]


def test_a_two_shot_area_weapon_fires_twice():
    battle = Battle(loner("blue", 10, 10, **figure_of(to_tactics(ash_with("shell gun")))), loner("red", 10, 20))
    battle.fire(targeting=1)
    said = [fact.text for entry in battle.game.log for fact in entry.facts]
    assert sum("shell gun rolls 1" in text for text in said) == 2


def character_with(*weapons, **design):
    own = {"weapons": list(weapons)}
    return tactics_campaign.Commanding(
        tactics_campaign.war_of(units=[{"kind": "Minor character", "own": own, **design}], name="War")
    )


@pytest.mark.parametrize(
    "weapon",
    [
        each
        for each in tactics_weapons.WEAPONS
        if each.name not in WEAPONS and not each.has("crewed", "launcher", "fog")
    ],
    ids=lambda each: each.name,
)
def test_a_tactics_weapon_comes_back_with_all_its_traits(weapon):
    assert [arm.weapon for arm in profile_of(to_tactics(to_five_parsecs(character_with(weapon.name)))).arms] == [weapon]


def test_a_veterans_skill_does_not_become_part_of_the_weapon():
    (pistol,) = to_five_parsecs(character_with("Service pistol", skills=["Gun-slinging"])).campaign.things.values()
    assert pistol.weapon.shots == 1


def test_a_flame_projector_is_refuelled_and_shock_grenades_dazzle():
    crew = to_five_parsecs(character_with("Flame projector", "Shock grenade"))
    assert [(each.weapon.uses, each.is_consumable) for each in crew.campaign.things.values()] == [(2, False), (3, True)]
    assert crew["Shock grenade"].weapon.traits == ("dazzling",)


def test_figures_of_one_title_can_each_be_picked():
    war = tactics_campaign.Commanding(
        tactics_campaign.war_of(units=[{"kind": "Medic", "name": "Infantry gunner"}, "Infantry squad"])
    )
    crew = to_five_parsecs(war, who=f"A new campaign{HEADING_SEPARATOR}Infantry gunner")
    assert [each.name for each in crew.campaign.things.values()] == ["Service pistol"]
