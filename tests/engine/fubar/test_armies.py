"""The points formula, the rosters, the builder and deployment."""

import re

import pytest
from pydantic import ValidationError

from engine.fubar.armies.catalogue import READY_MADE
from engine.fubar.armies.points import points_of
from engine.fubar.armies.rosters import ROSTERS
from engine.fubar.muster.scenario import edge_of, strength_of, units_at
from engine.fubar.muster.setting_up import BOOK
from engine.fubar.troops.profile import Sheet
from engine.fubar.troops.skills import SKILLS
from engine.fubar.troops.weapons import Weapon, weapon_called
from engine.play.forms import HEADING_SEPARATOR, FormContext
from engine.play.game import Game
from engine.table.layouts import generated_table
from engine.table.records import InputError
from tests.support.fubar_battle import RULES, Battle, loner, order, squad, vehicle
from tests.support.tables import box, footprint, piece


class Muster(Battle):
    """From a bare table, with the dice rolled for it."""

    def __init__(self, seed=1, **options):
        self.start = generated_table(seed, size=(48, 48)).model_copy(update={"options": options})
        self.game, self.asked = Game(RULES.next_step, self.start, seed, narrator=RULES), []

    def deployed(self):
        while self.ask.key == "deploy":
            self.pick("Done")
        return self

    def form(self, name, subject=None):
        return RULES.forms[name].form(FormContext(self.game.state, self.library, subject))

    def tally(self, name, **values):
        return " ".join(RULES.forms[name].revise(FormContext(self.game.state, self.library), values).tally)


@pytest.mark.parametrize(
    ("level", "weapon", "fields", "points"),
    [
        ("seasoned", "infantry rifle", {"save": 6}, 10),
        ("seasoned", "smg", {"save": "6+"}, 12),
        ("veteran", "assault rifle", {"save": 4}, 23),
        ("veteran", "rpg", {"save": 4}, 25),
        ("veteran", "light mortar", {"save": 4}, 30),
        ("green", None, {}, 2),
        ("elite", "flamethrower", {"save": 2}, 16 + 1 + 16 + 25),
        (
            "veteran",
            "pistol",
            {"save": 5, "skills": ["brave", "unruly", "medic"], "command_points": 2},
            9 + 2 + 4 + 5 + 10,
        ),
        ("veteran", "heavy cannon", {"save": 3, "chassis": "tracked", "command_points": 1}, (9 + 13 + 36 + 16) * 5 + 5),
        ("green", Weapon(name="long", range=25, points=8), {}, 2 + 5 + 49),
        ("green", Weapon(name="longer", range=49), {}, 2 + 21 + 1),
        ("elite", "hmg", {"cost": 7}, 7),
    ],
)
def test_the_points_formula(level, weapon, fields, points):
    weapons = [weapon_called(weapon) if isinstance(weapon, str) else weapon] if weapon else []
    assert points_of(Sheet(**fields), level, weapons) == points


def test_the_seventeen_skills_cost_what_the_book_says():
    assert [each.cost for each in SKILLS.values()][:17] == [2, 4, 3, 5, 5, 1, 4, 9, 4, 4, 4, 4, 4, 5, 3, -3, 2]


@pytest.mark.parametrize(
    ("roster", "name", "points"),
    [
        ("Silmn 28mm", "Squad", 181),
        ("Silmn 28mm", "Platoon", 755),
        ("Nathi 28mm", "Squad", 139),
        ("Nathi 28mm", "Platoon", 592),
        ("First Ones 15mm", "Assault marines", 240),
        ("Samples", "Light mortar unit", 12),
        ("Planetary Marines 15mm", "Badger AFV", (9 + 5 + 9 + 4) * 5),
    ],
)
def test_printed_costs(roster, name, points):
    assert BOOK.points(f"{roster}{HEADING_SEPARATOR}{name}") == points


@pytest.mark.parametrize("roster", ROSTERS, ids=lambda each: each.name)
def test_every_entry_of_a_roster_takes_the_field_with_its_faction_and_its_points(roster):
    battle, keys = Muster(), [key for key in (*roster.lineups(), *roster.designs()) if key in BOOK.units]
    for key in keys:
        battle.submit("add-unit", unit=key, army="Red")
    assert {design.name for key in keys for design in BOOK.figures_in(key)} == set(roster.figures)
    assert {each.profile.faction for each in battle.field.combatants} == {roster.faction}
    assert strength_of(battle.field, "Red") == BOOK.points(*keys)


def own_army():
    battle = Muster().submit("weapons", name="Ray gun", range=16, points=2, traits=["Arc"])
    battle.submit("figures", name="Raider", level="elite", save=5, weapons=["your own ray gun"], skills=["stealthy"])
    battle.submit("units", name="Raiders", figures=["Your own Raider"] * 5 + ["Samples Seasoned support"])
    return battle.submit(
        "armies", name="Host", units=["Your own Raiders"] * 2 + ["Silmn 15mm Hovertank"], miniatures="15 mm"
    )


def card_of(form, field, start):
    (control,) = (each for each in form.controls if each.field == field)
    return next(card for label, card in control.cards.items() if label.startswith(start))


def test_a_units_card_shows_its_profile_before_it_is_added():
    (line,) = card_of(Muster().form("armies"), "units", f"Silmn 15mm{HEADING_SEPARATOR}Hovertank").stat_lines
    assert (line.name, line.scores["Level"], line.scores["Save"]) == ("Hovertank", "Elite", "4+")
    assert [each.partition(":")[0] for each in line.weapons] == ["Light cannon", "Flamethrower"]


def test_a_ready_made_figure_is_changed_as_a_copy_that_the_formula_prices():
    battle = Muster()
    card = card_of(battle.form("armies"), "units", f"Silmn 15mm{HEADING_SEPARATOR}Hovertank")
    assert (card.is_ready_made, battle.form(card.form, card.subject).can_delete) == (True, False)
    battle.submit(card.form, card.subject).submit(card.form, card.subject, level="green")
    battle.submit("armies", name="Host", units=["Hovertank 2", "Hovertank 3"])
    elite, green = (int(battle.form("figures", f"Hovertank {n}").tally[0].split()[0]) for n in (2, 3))
    assert elite - green == 5 * (16 - 2)
    assert battle.form("armies", "Host").tally[0].startswith(f"{elite + green} points: 2 units")


def test_an_own_army_is_built_priced_and_fielded():
    battle = own_army()
    assert battle.form("figures", "Raider").tally == (
        "30 points. By the formula: elite 16, Ray gun 6, 5+ save 4, stealthy 4.",
    )
    assert battle.form("armies", "Host").tally == ("514 points: 3 units, 13 figures.",)
    battle.submit("forces", blue="Your own Host", red="the same as Blue's").deployed()
    raider = battle["Blue Raiders"].lead
    assert battle.progress.strengths == {"Blue": 514, "Red": 514}
    assert (raider.profile.weapons[0].summary, raider.figure.base_mm, raider.figure.height) == (
        '16", 2/0 FP, arc',
        20,
        0.75,
    )


def test_a_form_files_as_it_is_shown():
    battle = own_army()
    before = battle.library
    for section, entries in before.items():
        for name in entries:
            battle.submit(section, name, **{each.field: each.value for each in battle.form(section, name).controls})
    assert battle.library == before


def test_what_uses_an_entry_follows_its_new_name_and_keeps_it_from_being_deleted():
    battle = own_army().submit("figures", "Raider", name="Reaver")
    assert battle.form("armies", "Host").tally[0].startswith("514")
    with pytest.raises(InputError, match="Raiders uses it"):
        RULES.forms["figures"].delete(FormContext(battle.game.state, battle.library, "Reaver"))
    assert RULES.forms["armies"].delete(FormContext(battle.game.state, battle.library, "Host")).library["armies"] == {}


@pytest.mark.parametrize(
    ("form", "values", "words"),
    [
        ("armies", {"name": "host", "units": ["Samples Patrol"]}, "is taken"),
        ("armies", {"name": "Empty"}, "add some units"),
        ("armies", {"name": "Odd", "units": ["Samples Seasoned sqad"]}, "did you mean"),
        ("armies", {"name": "Vast", "units": ["Samples Patrol"] * 61}, "at most 60"),
        ("units", {"name": "Raider", "figures": ["Your own Raider"]}, "is taken"),
        ("units", {"name": "Odd", "figures": ["Your own Raider", "First Ones 15mm Gun team"]}, "a unit by itself"),
        ("figures", {"name": "Odd", "save": 1}, "greater than or equal to 2"),
        ("figures", {"name": "Odd", "skills": ["flying"]}, "unknown skill"),
        ("weapons", {"name": " "}, "at least 1 character"),
        ("forces", {"blue": "Nobody's"}, "unknown army"),
    ],
)
def test_a_bad_entry_is_explained(form, values, words):
    with pytest.raises((InputError, ValidationError), match=words):
        own_army().submit(form, **values)


def test_a_figure_that_is_in_a_unit_cannot_become_a_vehicle_and_an_army_must_fit_on_a_table():
    with pytest.raises(InputError, match="a unit by itself"):
        own_army().submit("figures", "Raider", chassis="walker")
    with pytest.raises(InputError, match="at most 500"):
        Muster().submit("armies", name="Horde", units=["Border Worlds 28mm Company"] * 8).submit(
            "forces", blue="Your own Horde"
        )


@pytest.mark.parametrize(
    ("units", "words"),
    [
        (["Platoon"], "a typical platoon."),
        (["Company"], "a typical company of 2 platoons"),
        (["Platoon"] * 3, "which a company commander would make a company"),
        (["Squad"] * 3, "this has 3 squads and 0 leaders"),
    ],
)
def test_an_army_is_compared_with_its_rosters_organisation(units, words):
    assert words in Muster().tally("armies", units=[f"Silmn 28mm {each}" for each in units])


def test_the_printed_roster_has_each_profile_and_rule():
    battle = own_army()
    printout = RULES.forms["armies"].printout(FormContext(battle.game.state, battle.library, "Host"), {})
    raiders, _, rules = printout.sections
    assert (printout.title, raiders.title) == ("Host", "2 x Raiders: 162 points each")
    assert raiders.rows[0] == (
        "5 x Raider",
        "Elite",
        "2+",
        "4+",
        "4",
        "5+",
        'Ray gun: 16", 2/0 FP, arc\nMoves 6", stealthy',
        "30",
    )
    assert [row[0] for row in rules.rows] == ["Silmn", "Ignores terrain", "Stealthy"]


@pytest.mark.parametrize("more", [0, 50])
def test_a_rolled_army_matches_the_players_points(battle_seed, more):
    strengths = (
        Muster(battle_seed, enemy_points=more).submit("forces", blue="Nathi 28mm Platoon").deployed().progress.strengths
    )
    assert 0.75 <= strengths["Red"] / strengths["Blue"] / (1 + more / 100) <= 1.05


@pytest.mark.parametrize("scale", ["28mm", "15mm"])
def test_a_rolled_army_is_of_the_players_scale_and_names_the_battle(battle_seed, scale):
    battle = Muster(battle_seed).submit("forces", blue=f"Nathi {scale} Patrol").deployed()
    title = battle.rules.standing(battle.game.state).title
    assert re.fullmatch(r"(\w+)'s Nathi patrol against (?!\1)\w+'s .*company", title)
    shortest = min(each.height for each in battle.game.state.table.figures if each.side == "enemy")
    assert (shortest < 1) == (scale == "15mm")


@pytest.mark.parametrize("free_for_all", [False, True])
def test_four_armies_deploy_each_in_its_own_zone(free_for_all):
    armies = dict(zip(("blue", "red", "green", "gold"), list(READY_MADE)[2::2], strict=False))
    battle = Muster(free_for_all=free_for_all, opponent="both sides").submit("forces", **armies).deployed()
    zones = {army: edge_of(battle.field, army).zone for army in battle.field.armies}
    assert sum(zone.area for zone in zones.values()) == (4 * 32 if free_for_all else 2 * 48) * 6
    assert all(
        zones[unit.army].buffer(0.01).covers(footprint(each.figure))
        for unit in battle.field.units()
        for each in unit.combatants
    )
    assert not any(battle.field.strays(unit) for unit in battle.field.units())
    assert not any(units_at(battle.field, objective) for objective in battle.field.table.objectives)
    assert ("Green" in {unit.army for unit in battle.field.enemies_of_blue}) == free_for_all


def test_a_figures_sheet_keeps_its_rosters_weapon_and_takes_others():
    battle = Muster().submit("add-unit", unit="Nathi 15mm Medic")
    battle.submit(
        "figure", "Blue medic", name="Doc", weapons=["Nathi 15mm Blaster pistol", "grenades"], save="", level="elite"
    )
    doc = battle.field.combatant("Doc")
    assert ([each.range for each in doc.profile.weapons], doc.save, doc.training.activation) == ([6, 8], None, 2)


def test_markers_and_grades_can_be_set_by_hand():
    battle = Battle(squad("blue", 10, 5, 2), loner("red", 10, 20), piece("linear", box(5, 18, 15, 18.3)))
    battle.submit("unit", "red", hiding=True, army="Gold").submit("cover", linear="Soft")
    assert (RULES.measure(battle.field.table, "blue", "red", None).to_hit, battle["red"].army) == (6, "Gold")
    with pytest.raises(InputError, match="other side"):
        battle.submit("unit", "red", army="Blue")


def test_an_order_names_every_unit_that_is_fired_at():
    guns = squad("red", 10, 30, 3, first={"weapons": ["Light cannon"]})
    summary = order(guns, squad("blue", 10, 20, 3), vehicle("blue-tank", 20, 20)).summary
    assert summary.endswith(("fires at blue and blue-tank.", "fires at blue-tank and blue."))
