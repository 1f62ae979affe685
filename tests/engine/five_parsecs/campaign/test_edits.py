"""A character's form undoes what it did, and counts what is carried."""

from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.figures.profile import Profile
from engine.play.forms import HEADING_SEPARATOR
from engine.table.pieces import Miniature
from tests.support.five_parsecs_campaign import Playing, campaign_of


def kit(playing, name):
    return sorted(each.label for each in playing.campaign.carried_by(playing[name]))


def test_unticking_gone_returns_the_kit_that_nobody_else_has_taken():
    ash = {"name": "Ash", "kit": ["rifle", "frag vest", "hand gun", "fine blade"]}
    playing = Playing(campaign_of(ash, "Bo", stash=["fixer"])).submit("character", "Ash", is_gone=True)
    playing.submit("item", "frag vest", holder="Bo").delete("item", "hand gun").submit(
        "character", "Ash", is_gone=False
    )
    assert (kit(playing, "Ash"), kit(playing, "Bo")) == (["fine blade", "rifle"], ["frag vest"])
    assert [each.name for each in playing.campaign.stash] == ["fixer"]


def test_one_whom_the_rules_took_comes_back_with_what_was_lost_with_them():
    def lose_ash(campaign):
        return campaign.remove_from_crew(campaign.crew[0], "lost", with_kit=False)

    ash = {"name": "Ash", "kit": ["fine blade", {"name": "rifle", "fittings": ("tweaked gun sight",)}]}
    playing = Playing(campaign_of(ash, "Bo"), lose_ash)
    assert [each.label for each in playing.campaign.things.values()] == ["rifle"]
    assert kit(playing.submit("character", "Ash", is_gone=False), "Ash") == ["fine blade", "rifle + tweaked gun sight"]


def test_six_grenades_can_all_be_thrown():
    playing = Playing(campaign_of({"name": "Ash", "kit": [{"name": "frakk grenades", "left": 6}]}))
    sheet = playing.campaign.sheet(playing["Ash"])
    after = [Profile.read(sheet | {"used": ["frakk grenades"] * thrown}) for thrown in (5, 6)]
    assert [len(each.usable_weapons) for each in after] == [1, 0]


def test_an_entered_result_takes_one_from_a_heap():
    ash = {"name": "Ash", "kit": [{"name": "frakk grenades", "left": 6}, {"name": "stim-pack", "left": 3}]}
    playing = Playing(campaign_of(ash, step="battle", encounter=Encounter(mission="Rival")))
    playing.submit("result", used=[f"Ash{HEADING_SEPARATOR}stim-pack"])
    assert kit(playing, "Ash") == ["frakk grenades (6)", "stim-pack (2)"]


def test_each_of_two_miniatures_of_one_name_can_be_picked():
    playing = Playing(campaign_of("Ash", "Bo"))
    playing.miniatures = tuple(Miniature(id=each, name="Trooper", side="player") for each in ("first", "second"))
    playing.submit("character", "Ash", model="Trooper").submit("character", "Bo", model="Trooper (2)")
    assert [each.miniature for each in playing.campaign.crew] == ["first", "second"]
