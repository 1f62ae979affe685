"""The army builder: its prices against the book's, its reasons, and its forms."""

import pypdfium2
import pytest

from engine.play.forms import FormContext
from engine.table.pieces import Miniature
from engine.table.records import InputError
from engine.tactics.armies.designs import Design
from engine.tactics.armies.kinds import TEMPLATES
from engine.tactics.armies.library import Army, Library
from engine.tactics.armies.organisation import objections
from engine.tactics.troops.lists import VEHICLES
from engine.tactics.troops.weapons import mounted
from server.formats.printouts import pdf_of
from tests.support.squad_battle import loner
from tests.support.tactics_battle import RULES, Battle

SQUAD, LEADER = "Infantry squad", "Major Leader"


@pytest.mark.parametrize(
    ("kind", "fields", "points"),
    [
        ("Major character", {"options": ["Hero"]}, 30),
        (SQUAD, {}, 82),
        ("Recon squad", {}, 78),
        ("Storm squad", {}, 83),
        ("Enforcers", {}, 55 + 15),
        ("Militia", {}, 50 + 15),
        ("Pirates", {}, 55 + 22),
        ("Cavalry", {}, 55 + 25),
        ("Laser cannon team", {}, 70),
        ("Tech", {}, 10 + 5),
        ("Sharpshooter", {}, 10 + 15),
        ("Fire section", {}, 20 + 15),
        ("Comms", {}, 10 + 10),
        ("Medic", {}, 10 + 10),
        ("Scout", {}, 10 + 10),
        (SQUAD, {"species": "Soulless"}, 100 + 27),
        ("Mortar team", {"species": "Soulless"}, 60 + 20),
        ("Medium tank", {"options": ["anti-tank laser"]}, 140),
        ("CIM-L", {"options": ["fury rifle"]}, 35),
        ("Storm squad", {"options": ["sergeant's glare sword"]}, 83 + 1),
        (SQUAD, {"armor": "powered", "skills": ["Brave", "Rugged"]}, 82 + 10 + 10 + 5),
        (SQUAD, {"deployment": "drop"}, 92),
        (SQUAD, {"deployment": "reserve"}, 72),
    ],
)
def test_the_books_prices(kind, fields, points):
    design = Design(kind=kind, **fields)
    assert (design.points, list(design.faults())) == (points, [])


def test_vehicles_cost_what_the_master_table_says():
    prices = [Design(kind=name).points for name in VEHICLES.names]
    assert sorted(prices) == sorted([15, 35, 30, 35, 35, 60, 50, 55, 70, 75, 100, 115, 140, 150, 200, 70, 100, 35, 45])


def arms_value(design):
    return sum(mounted(name)[0].points for each in design.figures() for name in each["weapons"])


PRICED_OTHERWISE = {"anti-tank laser", "grenade launcher", "sergeant's glare sword", "sergeant's powered claw"}


@pytest.mark.parametrize("kind", [SQUAD, "Recon squad", "Storm squad", "Militia", "Pirates", *VEHICLES.names])
def test_an_option_costs_the_difference_of_its_weapons(kind):
    plain = Design(kind=kind)
    options = [each for each in plain.template.upgrades if each.adds and each.name not in PRICED_OTHERWISE]
    fitted = {each.name: Design(kind=kind, options=[each.name]) for each in options if kind != "CIM-L"}
    assert {name: each.points - plain.points for name, each in fitted.items()} == {
        name: arms_value(each) - arms_value(plain) for name, each in fitted.items()
    }


def test_every_option_can_be_had_and_changes_the_figures():
    for template in TEMPLATES:
        plain = Design(kind=template.name)
        for option in (each for each in template.upgrades if each.gives not in plain.figures()[0].get("abilities", ())):
            design = Design(kind=template.name, options=[option.name])
            assert (list(design.faults()), design.figures() != plain.figures()) == ([], True), (
                template.name,
                option.name,
            )


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"options": ["hyper blaster", "fury rifle"]}, "nobody is left with the light machine gun"),
        ({"options": ["flak gun"]}, "no option for this kind"),
        ({"kind": "Storm squad", "options": ["flak gun"] * 3}, "2 team weapon at most"),
        ({"skills": ["Brave", "Quick"]}, "one squad skill"),
        ({"skills": ["Gunnery"]}, "not for it"),
        ({"kind": "Militia", "skills": ["Rugged"]}, "not for it"),
        ({"species": "Converted", "skills": ["Brave"]}, "cannot be veterans"),
        ({"kind": "Major Hero", "skills": ["Skilled leader"]}, "must be a Leader"),
        ({"kind": "Light tank", "armor": "breach"}, "wears no armor"),
        ({"kind": "APC", "deployment": "concealed"}, "cannot be concealed"),
        ({"kind": "Cavalry", "transport": "APC"}, "on foot"),
        ({"transport": "Light tank"}, "needs 5 places"),
    ],
)
def test_an_illegal_unit_has_its_reason(fields, reason):
    assert reason in " ".join(Library().enlisted(Design(**fields), "Human").faults())


LIBRARY = Library(
    units={
        name: Design(name=name, kind=kind, species=species)
        for name, kind, species in [("Wolves", SQUAD, "Feral"), ("Blades", SQUAD, "K'Erin"), ("Alpha", LEADER, "Feral")]
    },
    armies={"First": Army(name="First", units=[LEADER, SQUAD, SQUAD]), "Bare": Army(name="Bare", units=[SQUAD, SQUAD])},
)
ARMOR, COMPANY = {"organisation": "armored platoon"}, {"organisation": "company", "platoons": ["First", "First"]}


@pytest.mark.parametrize(
    ("units", "fields", "reason"),
    [
        ([LEADER, SQUAD, f"{SQUAD} + APC", "Light tank", "Medic"], {}, ""),
        ([LEADER, SQUAD, SQUAD, "Wolves"], {}, ""),
        ([SQUAD, SQUAD], {}, "one or two characters"),
        ([LEADER, *[SQUAD] * 5], {}, "two to four squads"),
        ([LEADER, SQUAD, SQUAD, "APC", "Mortar team"], {}, "1 support, and has 2"),
        ([LEADER, SQUAD, SQUAD, "Medic", "Tech"], {}, "one specialist for two squads"),
        (["Alpha", SQUAD, SQUAD], {}, "only a squad can be of another species"),
        ([LEADER, SQUAD, SQUAD, SQUAD, "Wolves", "Blades"], {}, "two species at most"),
        ([LEADER, SQUAD, SQUAD], {"limit": 150}, "49 points over its 150"),
        (["Medium tank", "Light tank", "Light tank", f"{SQUAD} + APC"], ARMOR, ""),
        (["Medium tank", "Light tank", "APC"], ARMOR, "of one type"),
        (["Medium tank", "Light tank", "Light tank", SQUAD], ARMOR, "needs a transport"),
        ([LEADER, "Light tank"], COMPANY, ""),
        ([], COMPANY | {"platoons": ["First"]}, "two to four platoons"),
        ([], COMPANY | {"platoons": ["First", "Bare"]}, "Bare: A platoon has one or two characters"),
        (["Light tank", "APC"], COMPANY, "one of its own supports can be a vehicle"),
    ],
)
def test_the_limits_of_an_army(units, fields, reason):
    said = " ".join(objections(LIBRARY, Army(**{"units": units, "limit": 0} | fields)))
    assert (reason in said, bool(said)) == (True, bool(reason))


@pytest.fixture
def builder():
    battle = Battle(loner("red", 10, 40), spares=False, progress={"round": 0, "stage": "setup"})
    battle.submit("units", name="Hunters", kind=SQUAD, options=["fury rifle"], skills=["Tank hunters"], transport="APC")
    return battle.submit("armies", name="Lance", species="Feral", units=[LEADER, "Hunters", SQUAD])


def form_context_of(battle, subject=None, crew=()):
    return FormContext(battle.game.state, battle.library, subject, crew=crew)


def test_points_and_reasons_are_live_and_the_controls_follow_the_kind(builder):
    form = RULES.forms["units"].revise(
        form_context_of(builder, "Hunters"), {"options": ["fury rifle", "hyper blaster"]}
    )
    assert form.tally[0] == "156 points as Humans."
    assert "nobody is left" in form.tally[1]
    tank = RULES.forms["units"].revise(
        form_context_of(builder, "Hunters"), {"kind": "Light tank", "options": ["fury rifle"]}
    )
    controls = {each.field: each for each in tank.controls}
    assert (controls["options"].value, "pulse laser (+10)" in controls["options"].choices, "transport" in controls) == (
        [],
        True,
        False,
    )


def test_each_of_two_miniatures_of_one_name_can_be_picked(builder):
    crew = tuple(Miniature(id=each, name="Trooper", side="player") for each in ("first", "second"))
    filing = RULES.forms["units"].submit(
        form_context_of(builder, "Hunters", crew), {"miniatures": ["Trooper", "Trooper (2)"]}
    )
    assert filing.library["units"]["Hunters"]["miniatures"] == ["first", "second"]


def test_an_army_is_fielded_as_it_was_built_with_the_miniatures_that_it_names(builder):
    crew = (Miniature(id="tab-9", name="Sarge", side="player", base_mm=32),)
    builder.library = (
        RULES.forms["units"].submit(form_context_of(builder, "Hunters", crew), {"miniatures": ["Sarge"]}).library
    )
    builder.game.edit(
        RULES.forms["forces"].submit(form_context_of(builder, crew=crew), {"yours": "Lance"}).facts, interrupts=True
    )
    sergeant, gunner, *_ = builder["Hunters"].combatants
    assert (sergeant.figure.miniature, sergeant.figure.base_mm, sergeant.profile.species) == ("tab-9", 32, "Feral")
    assert (gunner.profile.weapons[0], builder["Hunters"].markers.transport) == ("Fury rifle", "Blue APC")


def test_a_name_follows_its_unit_and_keeps_it_from_being_deleted(builder):
    builder.submit("units", "Hunters", name="Stalkers")
    assert builder.library["armies"]["Lance"]["units"][1] == "Stalkers"
    with pytest.raises(InputError, match="Lance has it"):
        RULES.forms["units"].delete(form_context_of(builder, "Stalkers"))


def test_the_cards_print(builder):
    pdf = pdf_of(RULES.forms["armies"].printout(form_context_of(builder, "Lance"), {}), "a4")
    text = " ".join(pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split())
    assert all(
        words in text for words in ("It is a legal platoon", "Hunters", "Fury rifle: 24", "112 points", "carries")
    )


def test_a_ready_made_unit_shows_its_profile_and_is_changed_as_a_copy():
    battle = Battle(loner("a", 5, 5))
    (units,) = (each for each in RULES.forms["armies"].form(FormContext(battle.game.state, {})).controls if each.cards)
    card = next(card for card in units.cards.values() if card.subject == f"{SQUAD} + APC")
    assert (card.stat_lines[0].scores["Speed"], card.stat_lines[-1].name) == ('4"', "APC")
    assert any("Military rifle" in weapon for line in card.stat_lines for weapon in line.weapons)
    battle.submit(card.form, card.subject, armor="powered").submit("armies", name="Mine", units=[f"{SQUAD} 2", SQUAD])
    library = Library.model_validate(battle.library)
    assert [each.points for each in library.muster(library.armies["Mine"])] == [82 + 10 + Design(kind="APC").points, 82]
