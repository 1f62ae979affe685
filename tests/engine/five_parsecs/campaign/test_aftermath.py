"""The steps after the battle (pages 35 to 38), and the sister games (pages 56 and 57)."""

import pytest

from engine.five_parsecs.campaign.records import Encounter, Friend, TurnState
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.report import BattleRecord, Report
from tests.support.five_parsecs_campaign import Playing, campaign_of

GANG, TOUGH = OPPOSITIONS["Gang"], OPPOSITIONS["Black ops"]
FINALE = Encounter(mission="Quest", opposition=GANG, is_the_finale=True)


def after(step, *crew, result="player", encounter=None, services=None, defeated=0, **fields):
    """All who are fit have fought. `services` says more of some, by name."""
    campaign = campaign_of(*crew or ["Ash"], step=step, encounter=encounter or Encounter(opposition=GANG), **fields)
    said = dict(services or {})
    fought = {each.id: BattleRecord(name=each.name, **said.pop(each.name, {})) for each in campaign.fit}
    others = {name: BattleRecord(name=name, **record) for name, record in said.items()}
    campaign.report = Report(result=result, services=fought | others, defeated=defeated)
    return Playing(campaign)


def shopping(*crew, **fields):
    return Playing(campaign_of(*crew or ["Ash", "Bo"], step="shopping", **fields))


@pytest.mark.parametrize(("die", "changes"), [(1, {"Enemy Gang": 1}), (2, {})])
def test_the_beaten_become_an_enemy_on_a_one(die, changes):
    assert after("enemies")(die).changes() == changes
    assert after("enemies", result="enemy").ask.key == "pay"


@pytest.mark.parametrize(
    ("tracked", "die", "stays"), [(False, 4, True), (False, 5, False), (True, 3, True), (True, 4, False)]
)
def test_a_beaten_enemy_gives_up_on_five_or_on_four_if_tracked(tracked, die, stays):
    (enemy,) = campaign_of("Ash", enemies=["Gang"]).enemies
    feud, diary = (
        Encounter(mission="Enemy", opposition=GANG, enemy=enemy),
        TurnState(tracked=enemy if tracked else None),
    )
    assert bool(after("enemies", enemies=["Gang"], encounter=feud, diary=diary)(die).campaign.current_enemies) == stays


@pytest.mark.parametrize(
    ("battle", "dice", "changes"),
    [
        ({}, [1], {"credits": 3}),
        ({}, [5], {"credits": 5}),
        ({"result": "enemy"}, [1], {"credits": 1}),
        ({"result": "draw"}, [2], {"credits": 2}),
        ({"options": {"more_pay": True}}, [1], {"credits": 4}),
        ({"diary": TurnState(tip=3)}, [4], {"credits": 7}),
        ({"diary": TurnState(tip=3), "encounter": Encounter(mission="Enemy", opposition=GANG)}, [4], {"credits": 4}),
        ({"encounter": FINALE, "quests": 1, "clues": 4}, [2, 6], {"credits": 6, "quests": -1, "clues": -4}),
        ({"encounter": FINALE, "quests": 1, "clues": 4, "result": "enemy"}, [2], {"credits": 2}),
    ],
)
def test_pay(battle, dice, changes):
    assert after("pay", **battle)(*dice).changes() == changes


@pytest.mark.parametrize(
    ("battle", "script", "found"),
    [
        ({"result": "enemy"}, [35], ["psi-chems"]),
        ({"result": "enemy", "options": {"loot_needs_a_win": True}}, [], []),
        ({"encounter": FINALE}, [35, 40], ["psi-chems", "nano-booster"]),
        ({"encounter": Encounter(opposition=OPPOSITIONS["Alien mercenaries"])}, ["The Alien", 25], ["death ray"]),
    ],
)
def test_loot(battle, script, found):
    turn = after("loot", **battle)(*script)
    assert ([item.name for item in turn.campaign.stash], turn.ask.key) == (found, "shopping")


@pytest.mark.parametrize(
    ("ash", "record", "battle", "xp"),
    [
        ({}, {"fell": True}, {}, 1),
        ({}, {}, {"result": "enemy"}, 2),
        ({}, {}, {}, 3),
        ({}, {"fell": True, "drew_first_blood": True, "slew_the_leader": True}, {}, 3),
        ({}, {}, {"encounter": FINALE}, 4),
        ({}, {}, {"encounter": Encounter(opposition=TOUGH)}, 4),
        ({}, {}, {"options": {"opponent": "two players"}}, 4),
        ({}, {}, {"options": {"less_xp": True}}, 2),
        ({"species": "super soldier"}, {"kills": 2}, {}, 4),
        ({"species": "droid"}, {}, {}, 0),
        ({"sick_bay": 1}, None, {}, 0),
    ],
)
def test_experience(ash, record, battle, xp):
    turn = after("experience", {"name": "Ash"} | ash, services=record and {"Ash": record}, **battle)
    assert turn["Ash"].xp == xp


def test_the_bonus_for_a_tough_enemy_can_go_to_one_who_stayed_aboard():
    turn = after("experience", "Ash", {"name": "Bo", "sick_bay": 1}, encounter=Encounter(opposition=TOUGH))("Bo")
    assert turn.changes() == {"Ash xp": 3, "Bo xp": 1}


def test_each_five_xp_is_half_a_point_now_or_later():
    turn = after("experience", {"name": "Ash", "xp": 8})("Combat Skill", "Later", "Ash: Advance", "Combat Skill")
    assert turn.changes() == {"Ash xp": -7, "Ash combat_skill": 1}


class TestInjuries:
    @staticmethod
    def hurt(ash=None, **fields):
        return after("injuries", {"name": "Ash"} | (ash or {}), "Bo", services={"Ash": {"fell": True}}, **fields)

    def test_a_nano_doc_spares_the_roll(self):
        turn = self.hurt(stash=["nano-doc"])("Use")
        assert (turn["Ash"].is_fit, turn.campaign.stash, turn.ask.key) == (True, [], "shopping")

    def test_a_cat_escapes_death_once(self):
        assert self.hurt({"species": "space cat"})(1)["Ash"].has_escaped_death
        assert self.hurt({"species": "space cat", "has_escaped_death": True})(1)["Ash"].gone

    def test_nerve_adjusters_move_the_roll_by_up_to_five(self):
        ash = {"kit": ["nerve-adjusters"]}
        assert self.hurt(ash)(76)["Ash"].is_fit
        assert self.hurt(ash)(11)["Ash"].speed == 3.5
        assert self.hurt(ash)(10)["Ash"].gone
        assert list(self.hurt(ash)(40).buttons) == ["Head wound", "Torso wound"]

    def test_the_star_and_the_re_roll(self):
        turn = self.hurt(options={"star_looked_worse": True, "injury_reroll": True})(1, "Roll again", 2)
        assert "Roll again" not in turn.buttons
        assert turn("★")["Ash"].is_fit
        assert not turn.campaign.options.star_looked_worse

    def test_the_dead_leave_their_equipment_but_not_their_personal_item(self):
        rifle = {"name": "rifle", "fittings": ["tweaked gun sight", "gun parts"]}
        assert [item.label for item in self.hurt({"kit": [rifle, "lucky dice"]})(10).campaign.stash] == [
            "rifle + gun parts"
        ]

    @pytest.mark.parametrize(("dice", "recovery", "kit"), [([50], 1, 1), ([10], None, 0)])
    def test_the_old_friend_is_hurt_like_anyone(self, dice, recovery, kit):
        friend, guest = Friend(sheet={"name": "Pal"}), {"Pal": {"fell": True, "is_a_guest": True}}
        campaign = after("injuries", {"name": "Ash", "kit": ["old friend"]}, friend=friend, services=guest)(
            *dice
        ).campaign
        assert (campaign.friend and campaign.friend.sick_bay, len(campaign.things)) == (recovery, kit)

    def test_the_campaign_ends_with_the_last_of_the_crew_until_someone_joins(self):
        turn = after("injuries", services={"Ash": {"fell": True}})(1)
        assert turn.campaign.ended == "nobody is left"
        assert turn.submit("character", name="Bo").campaign.ended is None


class TestAfterBattle:
    def test_what_was_used_in_the_battle_is_gone(self):
        ash = {"name": "Ash", "kit": ["frakk grenades", "stim-pack", "stim-pack", "frag vest"]}
        used = {"Ash": {"used": ["frakk grenades", "frakk grenades", "stim-pack"]}}
        campaign = after("homecoming", ash, services=used, stash=["fine food and drink"]).campaign
        kept = {item.name: item.left for item in campaign.things.values()}
        assert (kept, len(campaign.things)) == ({"frakk grenades": 1, "stim-pack": 1, "frag vest": 1}, 3)

    def test_one_who_joined_in_the_battle_may_stay(self):
        mate = {"Mate": {"sheet": {"name": "Mate", "toughness": 4, "weapons": ["rifle"]}, "fell": True}}
        turn = after("homecoming", result="enemy", services=mate)("Yes", 1, 100, 50)
        assert turn.changes().items() >= {"Mate": 1, "Mate toughness": 1, "Mate's rifle": 1, "Mate sick_bay": 1}.items()

    def test_a_collar_takes_one_of_the_fallen(self):
        turn = after("homecoming", stash=["slave collar"], defeated=1)("Yes")
        assert (len(turn.campaign.crew), turn.campaign.stash) == (2, [])


def test_one_roll_is_bought_in_a_turn():
    turn = shopping()("Buy gear", 1)
    assert turn.changes() == {"credits": -2, "frag vest": 1}
    assert not [label for label in (*turn.buttons, *shopping(credits=1).buttons) if label.startswith("Buy")]


class TestSisterGames:
    def test_a_character_goes_with_their_equipment_and_comes_back_from_a_gang_for_a_credit(self):
        turn = shopping({"name": "Ash", "kit": ["rifle"]}, "Bo")("Ash: Send to Gang Warfare")
        assert (turn.changes(), turn.campaign.available_items) == ({"Ash": -1, "Ash leads": -1, "Bo leads": 1}, [])
        assert turn("Ash: Bring back").changes() == {"Ash": 1, "credits": -1}

    def test_a_salvage_license_is_twenty_credits_or_a_loan(self):
        assert shopping(credits=25)("Bo: Send to Salvage", "Pay").changes() == {"Bo": -1, "credits": -20}
        assert shopping(credits=5)("Bo: Send to Salvage").changes() == {"Bo": -1}

    @pytest.mark.parametrize(
        ("bo", "campaign", "needs"),
        [
            ({}, {}, 7),
            ({"background": "military brat", "calling": "soldier"}, {}, 6),
            ({"combat_skill": 1.5, "sick_bay": 1}, {"has_served_the_state": True}, 5),
        ],
    )
    def test_enlisting(self, bo, campaign, needs):
        def applying(total):
            return shopping("Ash", {"name": "Bo"} | bo, **campaign)("Bo: Enlist", 1, total - 1)

        assert applying(needs)["Bo"].gone == "gone to Bug Hunt"
        assert (applying(needs - 1)["Bo"].gone, "Bo: Enlist for Bug Hunt" in applying(needs - 1).buttons) == (
            None,
            False,
        )

    def test_there_is_no_third_application(self):
        tries = [{"name": name, "applications": count} for name, count in (("Ash", 1), ("Bo", 2))]
        assert [label for label in shopping(*tries).buttons if "Enlist" in label] == ["Ash: Enlist for Bug Hunt"]

    def test_a_whole_crew_loses_its_rumors_and_can_all_come_back(self):
        turn = Playing(campaign_of("Ash", "Bo", rumors=2, enemies=["Gang"]))("Take the whole crew to Salvage")
        assert turn.campaign.ended
        turn("Ash: Bring back", "Bo: Bring back")
        assert (turn.changes(), turn.campaign.ended) == ({"rumors": -2, "Enemy Gang": -1}, None)

    def test_the_mail_costs_a_credit_either_way(self):
        assert shopping(stash=["rifle"])("rifle: Mail").changes() == {"rifle": -1, "credits": -1}
        upload = shopping().submit("item", kind="something else", other="Salvage scanner", by_mail=True)
        assert upload.changes() == {"Salvage scanner": 1, "credits": -1}

    def test_an_arrival_keeps_their_scores_and_equipment(self):
        turn = shopping().submit("arrival", name="Cy", toughness=4.5, other_kit="Shot Gun, gang colours")
        assert turn.changes() == {
            "Cy": 1,
            "Cy toughness": 1.5,
            "Cy's shot gun": 1,
            "Cy's gang colours": 1,
            "credits": -1,
        }
