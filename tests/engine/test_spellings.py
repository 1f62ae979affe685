"""Each name that a book spells in a second way means the same thing wherever names are typed."""

import pytest

from engine.five_parsecs.figures import profile as five_parsecs
from engine.tactics.armies.designs import Design
from engine.tactics.troops import profile as tactics
from tests.support.five_parsecs_campaign import Playing, campaign_of


def typed_in(kit):
    playing = Playing(campaign_of("Ash")).submit("character", name="Bo", other_kit=kit)
    return playing.campaign, playing["Bo"]


def test_page_28s_gear_works_when_it_is_typed_into_a_campaign():
    books, bo = typed_in("Combat Armour, Assault attachment, Sonic wave emitter, Quality food and booze")
    profile = books.profile(bo)
    assert (books.scores(bo)["reactions"], books.scores(bo)["toughness"], profile.effect("jams_within")) == (2, 4, 5)
    assert ([each.name for each in profile.usable_weapons], len(books.goods_for("morale"))) == (["assault blade"], 1)


def test_it_works_in_a_campaign_that_has_it_stored_as_it_was_typed():
    playing = Playing(campaign_of({"name": "Ash", "kit": ["Combat Armour", "Assault attachment"]}))
    books, ash = playing.campaign, playing["Ash"]
    assert (books.scores(ash)["toughness"], books.profile(ash).usable_weapons[0].hit_bonus) == (4, 1)


def test_a_five_parsecs_figure_takes_the_books_names():
    fields = {"weapons": ["Assault attachment"], "gear": ["Combat Armour"], "species": "Vaguely psychic space lizard"}
    profile = five_parsecs.Profile.read(fields)
    assert (profile.weapon("Assault attachment").name, profile.species.name) == ("assault blade", "space lizard")
    assert profile.effect("toughness") == 1


@pytest.mark.parametrize(
    ("field", "printed", "meant"),
    [
        ("species", "SOULESS", "Soulless"),
        ("species", "Erekish (Precursors)", "Erekish"),
        ("species", "Precursor", "Erekish"),
        ("species", "Clones (The Many)", "Clone"),
        ("species", "THE HORDE", "Horde"),
        ("species", "Krog", "Krorg"),
        ("species", "Brute Lizard Huge", "Huge Brute Lizard"),
        ("vehicle", "Armoured Car", "Armored car"),
        ("vehicle", "APC \N{EN DASH} Grav", "Grav APC"),
        ("vehicle", "Medium \N{EN DASH} Grav", "Grav medium tank"),
        ("rank", "Sergeant/Minor", "sergeant"),
        ("rank", "Worker", "civilian"),
        ("weapons", ["Jinx", "military laser"], ("Jinx grenade", "Infantry laser")),
        ("weapons", ["Front mount: 20mm autocannon"], ("20mm auto-cannon (front)",)),
        ("abilities", ["Enviro-suits", "Experience Eye", "Fearsome"], ("enviro-suit", "experienced eye", "fear")),
        ("abilities", ["Brawler", "Brawlers", "Tech savvy"], ("brawler", "brawlers", "tech-savvy")),
    ],
)
def test_a_tactics_figure_takes_the_books_names(field, printed, meant):
    assert getattr(tactics.Profile.model_validate({field: printed}), field) == meant


def test_a_tactics_unit_takes_the_books_names():
    squad = Design(species="Keltrin (Skulkers)", skills=("Experience Eye",))
    assert (squad.species, squad.skills, Design(kind="IFV - Grav").kind) == (
        "Keltrin",
        ("Experienced eye",),
        "Grav IFV",
    )
