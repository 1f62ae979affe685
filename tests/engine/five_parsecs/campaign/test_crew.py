"""Making a crew, editing it, and taking it to the table."""

import pytest

from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.play.forms import HEADING_SEPARATOR
from engine.play.game import Game
from engine.play.simulation import play_out
from engine.table.layouts import generated_table
from engine.table.pieces import Figure
from engine.table.records import InputError
from engine.table.resting import with_elevations
from tests.support.five_parsecs_campaign import RULES, Playing, campaign_of
from tests.support.tables import table_of

PLAIN_PAST = 5, 20, 1
RAID = Encounter(opposition=OPPOSITIONS["Gang"], count=3, aim="The target is a safe.")


def miniature(name, **fields):
    return Figure(id=name.lower(), name=name, side="player", at=(0, 0), **fields)


def founded(miniatures=(), **plan):
    playing = Playing(CrewCampaign(settings={"player_dice": "my own dice"}))
    playing.miniatures = miniatures
    return playing.submit("founding", **plan)


def deployed(playing):
    game = Game(RULES.battles.next_step, table_of(size=(36, 36)), 1)
    game.edit(list(RULES.opening(playing.context())), interrupts=True)
    return game.state.table


class TestCrewCreation:
    def test_a_rolled_crew_has_the_books_starting_kit(self):
        playing = founded([miniature("Vex")], name="The Strays", hi_tech=1)(*PLAIN_PAST * 5)
        names = [each.name for each in playing.campaign.crew]
        campaign = playing(50, 50, 70, 50, 70, 80, 50, 50, 1, 1, 1, names[2], 15).campaign
        assert (names[0], len({name[0] for name in names})) == ("Vex", 5)
        assert (campaign.name, campaign.credits, campaign.ship, playing["Vex"].miniature) == (
            "The Strays",
            5,
            "a worn freighter",
            "vex",
        )
        assert sorted(item.name for item in campaign.things.values()) == [
            *("auto rifle", "battle visor", "cling fire pistol", "fine blade", "hunting rifle", "nano-doc"),
            *("rattle gun", "rifle", "shot gun"),
        ]
        assert "fine blade" in [item.name for item in campaign.carried_by(playing[names[2]])]
        assert all(campaign.profile(each).guns for each in campaign.crew)

    def test_odd_balls_are_picked_or_rolled_and_never_the_same(self):
        playing = founded(crew="six, rolled for", odd_balls=["droid", "rolled for"])
        assert playing.ask.sides == 9
        campaign = playing(5, *PLAIN_PAST * 6, 4, *[50] * 11).campaign
        assert [each.species for each in campaign.crew] == [*["human"] * 4, "droid", "space merchant"]
        assert campaign.credits == 6 + 4

    def test_a_crew_from_paper_goes_on_from_its_own_turn(self):
        playing = founded(crew="typed in from paper")
        assert "Begin the campaign" not in playing.buttons
        playing.submit("character", name="Ash", combat_skill=1.5, xp=3, background="Tech Guild", other_kit="RIFLE")
        playing.submit("books", credits=17, turn=8).submit("patron", name="Cultists")
        playing.submit("enemy", opposition="pirates", called="The Gulls")
        assert playing("Begin").changes() == {
            **dict.fromkeys(("Ash", "Ash leads", "Ash's rifle", "Enemy The Gulls (Pirates)", "Patron cultists"), 1),
            "Ash combat_skill": 1.5,
            "Ash xp": 3,
            "credits": 17,
        }
        assert RULES.heading(playing.game.state).turn == 8


class TestEditing:
    def test_a_typed_name_is_the_items_whatever_the_list_shows(self, playing):
        assert playing.submit("item", other="Lucky hat").changes() == {"Lucky hat": 1}

    @pytest.fixture
    def playing(self):
        crew = {"name": "Ash", "kit": [{"name": "rifle", "fittings": ["gun parts"]}, "frakk grenades"]}, "Bo"
        return Playing(campaign_of(*crew, enemies=["Gang"], patrons=["pirates"], step="battle", encounter=RAID))

    @pytest.mark.parametrize(
        ("form", "subject"),
        [
            ("books", None),
            ("character", "Ash"),
            ("item", "rifle"),
            ("item", "frakk grenades"),
            ("enemy", "Gang"),
            ("patron", "pirates"),
        ],
    )
    def test_a_form_saved_as_it_opened_changes_nothing(self, playing, form, subject):
        controls = RULES.forms[form].form(playing.context(subject)).controls
        assert playing.submit(form, subject, **{each.field: each.value for each in controls}).changes() == {}

    @pytest.mark.parametrize(
        ("form", "subject", "values", "complaint"),
        [
            ("books", None, {"credits": -1}, "greater than or equal to 0"),
            ("books", None, {"credits": 10**9}, "at most 100,000"),
            ("books", None, {"step": "pay"}, "no field 'step'"),
            ("character", "Ash", {"name": "bo"}, "is taken"),
            ("character", "Ash", {"species": "driod"}, "did you mean 'droid'"),
            ("character", None, {"name": "Cy", "other_kit": "fuel," * 13}, "at most 12 items"),
            ("item", None, {"kind": "something else"}, "give it a name"),
            ("item", None, {"kind": "something else", "other": "hat", "fittings": ["gun parts"]}, "only a weapon"),
            ("result", None, {"casualties": ["Cy"]}, "unknown choice"),
            ("founding", None, {}, "has its crew already"),
        ],
    )
    def test_a_refusal_says_why_and_changes_nothing(self, playing, form, subject, values, complaint):
        with pytest.raises(ValueError, match=complaint):
            playing.submit(form, subject, **values)
        assert playing.changes() == {}

    def test_a_character_who_is_struck_off_leaves_their_equipment(self, playing):
        assert [item.label for item in playing.delete("character", "Ash").campaign.stash] == [
            "rifle + gun parts",
            "frakk grenades (3)",
        ]
        assert playing.ask.reasons[-1] == "You field Bo, and win if the enemy flees."

    def test_the_journal_says_what_an_edit_changed(self, playing):
        playing.submit("character", "Ash", speed=5.5, needs_no_pay=True, advanced=["Combat Skill"])
        told = next(fact.text for entry in playing.game.log[::-1] for fact in entry.facts if fact.text)
        assert told == "Ash is edited. Speed: 4 → 5.5; Needs no pay: no → yes; Advances taken: none → Combat Skill."
        assert playing.campaign.crew[0].advances == ("combat_skill",)

    def test_a_miniature_belongs_to_one_character(self, playing):
        playing.miniatures = (miniature("Vex"),)
        playing.submit("character", "Ash", model="Vex").submit("character", "Bo", model="Vex")
        assert [each.miniature for each in playing.campaign.crew] == [None, "vex"]

    def test_the_encounter_can_be_changed(self, playing):
        assert (
            playing.submit("encounter", opposition="Pirates", count=7).ask.prompt
            == "Opportunity mission: Pirates, 7 strong."
        )

    def test_an_entered_result_brings_its_honours_and_uses_things_up(self, playing):
        honours = {"first_kill": "Bo", "boss_kill": "Bo", "casualties": ["Ash"]}
        playing.submit("result", used=[f"Ash{HEADING_SEPARATOR}frakk grenades"] * 2, **honours)(2, 4, 100, 90, "Later")
        grenades = {"Ash's frakk grenades (3)": -1, "Ash's frakk grenades": 1}
        assert playing.changes() == {"credits": 4, "Ash xp": 1, "Bo xp": 5} | grenades
        with pytest.raises(InputError, match="not waiting for a battle"):
            playing.submit("result")


class TestTheTable:
    def test_the_fit_take_the_field_as_their_sheets_have_them(self):
        ash = {"name": "Ash", "sick_bay": 1, "miniature": "vex"}
        bo = {"name": "Bo", "toughness": 4.5, "kit": [{"name": "rifle", "fittings": ["upgrade kit"]}, "frag vest"]}
        cy = {
            "name": "Cy",
            "miniature": "ogre",
            "kit": [{"name": "shot gun", "repair_cost": 3}, {"name": "frakk grenades", "left": 1}],
        }
        playing = Playing(
            campaign_of(ash, bo, cy, step="battle", encounter=RAID, options={"player_dice": "rolled for me"})
        )
        playing.miniatures = miniature("Vex"), miniature("Juno"), miniature("Ogre", base_mm=40)
        table = deployed(playing)
        bo, cy = (each for each in table.figures if each.side == "player")
        assert [(each.name, each.miniature, each.base_mm) for each in (bo, cy)] == [
            ("Bo", "juno", 25),
            ("Cy", "ogre", 40),
        ]
        assert (Profile.of(bo).toughness, Profile.of(bo).usable_weapons[0].range, Profile.of(bo).leader) == (
            4.5,
            26,
            True,
        )
        assert ([each.name for each in Profile.of(cy).usable_weapons], len(Profile.of(cy).used)) == (
            ["frakk grenades"],
            2,
        )
        assert len(table.figures) == 2 + 3

    def test_a_played_battle_reports_what_its_log_tells(self, battle_seed):
        crew = [{"name": name, "kit": ["auto rifle"], "combat_skill": 1} for name in ("Ash", "Bo", "Cy")]
        playing = Playing(campaign_of(*crew, step="battle", encounter=RAID, options={"player_dice": "rolled for me"}))
        context = playing.context()
        battle = play_out(
            RULES.battles, with_elevations(generated_table(battle_seed)), RULES.opening(context), battle_seed
        )
        playing.game.edit(list(RULES.debrief(context, context.state, battle.end)))
        report, removed = playing.campaign.report, battle.end.removed
        assert report.result == battle.result
        assert {each.name for each in report.services.values() if each.fell} == {
            each.name for each in removed if each.side == "player"
        }
        assert sum(each.kills for each in report.services.values()) == report.defeated > 0
        assert sum(each.drew_first_blood for each in report.services.values()) == 1
        boss_fell = any(Profile.of(each).leader for each in removed if each.side == "enemy")
        assert any(each.slew_the_leader for each in report.services.values()) == boss_fell
