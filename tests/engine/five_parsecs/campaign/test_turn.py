"""The steps of a turn up to the battle (pages 32 to 35, 46 and 47)."""

import pytest

from engine.five_parsecs.campaign.records import Offer, TurnState
from tests.support.five_parsecs_campaign import Playing, campaign_of

SIX = "Ash", "Bo", "Cy", "Di", "Ed", "Flo"
PLAIN_PAST = 5, 20, 1


def at(step, *crew, **campaign):
    return Playing(campaign_of(*crew or ["Ash"], step=step, **campaign))


def working(jobs, *others, **campaign):
    """Those who are not named sit it out."""
    crew = [(who if isinstance(who, dict) else {"name": who}) | {"job": job} for who, job in jobs]
    return at("jobs", *crew, *others, diary=TurnState(done=("assigned",)), **campaign)


def test_the_steps_come_in_the_books_order():
    turn, steps = at("new turn", rumors=1), []
    for script in (["Stay"], ["Pay"], ["Ash: Train", "Do the jobs"], ["Ready"], [6], [1, 1, 1, 1]):
        steps.append(turn.campaign.step)
        turn(*script)
    turn.submit("result", casualties=["Ash"])
    for script in ([2], [4], [35], [90], ["On to the events"], [30], [40]):
        steps.append(turn.campaign.step)
        turn(*script)
    assert steps == [
        *("travel", "upkeep", "jobs", "equipment", "rumors", "encounter"),
        *("enemies", "pay", "loot", "injuries", "shopping", "campaign event", "character event"),
    ]
    assert (turn.campaign.turn, turn.campaign.step) == (3, "travel")
    assert turn.changes() == {"credits": 3, "rumors": 1, "psi-chems": 1, "Ash xp": 2}


class TestTravel:
    def test_it_costs_five_and_leaves_patrons_and_most_enemies(self):
        turn = at("travel", enemies=["Gang", "Punks"], patrons=["pirates"], is_hosted=True)("Travel", 4, 5)
        assert turn.changes() == {"credits": -5, "Enemy Gang": -1, "Patron pirates": -1, "is_hosted": -1}
        assert turn.campaign.world == "World 2"

    @pytest.mark.parametrize(
        ("credits", "fuel", "is_possible"), [(4, 0, False), (5, 0, True), (3, 1, True), (0, 3, True)]
    )
    def test_you_are_stuck_without_the_fare(self, credits, fuel, is_possible):
        assert ("Travel to a new world" in at("travel", credits=credits, stash=["fuel"] * fuel).buttons) == is_possible

    def test_fuel_is_burnt_and_trade_goods_are_sold(self):
        turn = at("travel", stash=["fuel", "trade goods"])("Travel", 4)
        assert turn.changes() == {"credits": -3 + 4, "fuel": -1, "trade goods": -1}

    def test_a_purifier_and_lucky_dice_earn_each_turn_unless_broken(self):
        stash = ["purifier", {"name": "purifier", "repair_cost": 3}]
        assert at("new turn", {"name": "Ash", "kit": ["lucky dice"]}, stash=stash).changes() == {"credits": 2}

    def test_private_business_takes_two_whole_turns_and_brings_xp_and_loot(self):
        turn, there = at("character event", "Ash", "Bo")(2, 55), []
        for _ in range(2):
            there.append([each.name for each in turn.campaign.aboard])
            turn = Playing(turn.campaign.model_copy(update={"step": "new turn"}))
        assert there == [["Ash"], ["Ash"]]
        assert turn(4, 35).changes() == {"Bo away": -1, "Bo xp": 4, "psi-chems": 1}


class TestUpkeep:
    @pytest.mark.parametrize(
        ("bo", "campaign", "dice", "cost"),
        [
            ({}, {}, [], 3),
            ({"sick_bay": 2}, {}, [], 2),
            ({"away": 1}, {}, [], 2),
            ({"needs_no_pay": True}, {}, [], 2),
            ({"species": "droid"}, {}, [], 2),
            ({"species": "crystalline life form"}, {}, [], 2),
            ({"species": "space brute"}, {}, [4], 3),
            ({"species": "space brute"}, {}, [5], 4),
            ({}, {"free_wages": 2}, [], 1),
            ({}, {"is_hosted": True}, [], 0),
        ],
    )
    def test_what_it_costs(self, bo, campaign, dice, cost):
        after = at("upkeep", "Ash", {"name": "Bo"} | bo, "Cy", **campaign)(*dice, "Pay" if cost else "Go on").campaign
        assert (after.credits, after.free_wages, after.is_hosted) == (10 - cost, 0, False)

    def test_an_item_does_as_well_unless_it_is_destroyed(self):
        turn = at("upkeep", "Ash", "Bo", stash=["rifle", {"name": "shot gun", "is_destroyed": True}])("Bo: An item")
        assert "Ash: An item" not in turn.buttons
        assert turn("Pay").changes() == {"credits": -1, "rifle": -1}

    def test_the_unpaid_do_no_job_but_still_fight(self):
        turn = at("upkeep", "Ash", "Bo", "Cy", credits=1)("Ash: No pay", "Pay 1")
        assert {label.split(":")[0] for label in turn.buttons if ": " in label} == {"Bo"}
        assert len(turn.campaign.fit) == 3

    def test_one_who_is_dismissed_leaves_one_item(self):
        turn = at("upkeep", "Ash", {"name": "Bo", "kit": ["rifle", "frag vest"]})("Bo: Dismiss", "Bo's frag vest")
        assert turn.changes() == {"Bo": -1, "Bo's rifle": -1, "Bo's frag vest": -1, "frag vest": 1}


class TestSickBay:
    def test_the_last_turn_is_in_time_for_the_battle_but_not_a_job(self):
        turn = at("sick bay", "Ash", {"name": "Bo", "sick_bay": 1}, {"name": "Cy", "sick_bay": 2})
        assert [each.name for each in turn.campaign.fit] == ["Ash", "Bo"]
        assert "Bo: Train" not in turn.buttons

    @pytest.mark.parametrize(("so_far", "stays"), [(4, True), (5, False)])
    def test_after_a_milestone_a_sixth_turn_is_one_too_many(self, so_far, stays):
        bo = {"name": "Bo", "sick_bay": 2, "has_had_a_milestone": True, "sick_since_then": so_far}
        assert (not at("sick bay", "Ash", bo)["Bo"].gone) == stays

    def test_a_droid_is_repaired_when_you_choose_to_pay(self):
        turn = at("sick bay", "Ash", {"name": "Bo", "species": "droid", "repairs": 3})("Later")
        assert not turn["Bo"].is_fit
        assert turn("Bo: Repair").changes() == {"credits": -3, "Bo repairs": -3}


class TestJobs:
    def test_a_third_on_a_job_or_a_rival_takes_someones_place(self):
        turn = working([("Ash", "Trade"), ("Bo", "Trade")], "Cy")("Cy: Trade")
        assert [each.job for each in turn.campaign.crew] == [None, "Trade", "Trade"]
        turn.submit("character", "Ash", rivals=["Bo"])("Ash: Trade")
        assert [each.job for each in turn.campaign.crew] == ["Trade", None, "Trade"]

    def test_jobs_are_suggested_with_a_recruiter_for_a_short_crew(self):
        assert [each.job for each in at("jobs", *SIX[:5]).campaign.crew] == [
            "Patron",
            "Trade",
            "Explore",
            "Train",
            "Recruit",
        ]

    @pytest.mark.parametrize(
        ("species", "job"),
        [
            ("alien warrior", "Patron"),
            ("blue alien", "Track"),
            ("sapient insect", "Explore"),
            ("super soldier", "Explore"),
            ("droid", "Train"),
        ],
    )
    def test_what_an_odd_ball_cannot_do(self, species, job):
        buttons = at("jobs", "Ash", {"name": "Bo", "species": species}, enemies=["Gang"]).buttons
        assert (f"Ash: {job}" in buttons, f"Bo: {job}" in buttons) == (True, False)

    @pytest.mark.parametrize(
        ("team", "patrons", "extras", "needs"),
        [
            (["Ash"], [], [], 5),
            (["Ash", "Bo"], [], [], 4),
            (["Ash", "Bo"], [], ["+1 to Patron"], 3),
            (["Ash"], ["pirates", "cultists"], [], 3),
            ([{"name": "Ash", "species": "blue alien"}], [], [], 4),
        ],
    )
    def test_the_roll_to_find_a_patron(self, team, patrons, extras, needs):
        turn = working([(each, "Patron") for each in team], patrons=patrons)(*extras, "Do the jobs")
        assert turn.ask.needs == needs
        assert turn(needs - 1).changes() == ({"credits": -2} if extras else {})

    def test_a_roll_that_needed_the_known_patrons_is_a_job_from_one_of_them(self):
        assert working([("Ash", "Patron")], patrons=["pirates"])("Do", 4, 1).changes() == {
            "job for pirates: find someone": 1
        }
        fresh = working([("Ash", "Patron")], patrons=["pirates"])("Do", 5, 1, 100)
        assert fresh.changes() == {"job for a local gang: spoil another group's job": 1}

    def test_training_can_bring_an_advance_at_once(self):
        turn = working([({"name": "Ash", "xp": 4}, "Train")])("Do", "Toughness")
        assert turn.changes() == {"Ash xp": -4, "Ash toughness": 0.5}

    def test_more_trade_rolls_cost_three_each(self):
        assert working([("Ash", "Trade")])("Do", 20, "Roll again", 20, "No").changes() == {
            "medical supplies": 2,
            "credits": -3,
        }

    def test_a_merchant_rolls_twice_for_every_trade_and_a_lizard_to_explore(self):
        merchant, lizard = {"name": "Bo", "species": "space merchant"}, {"name": "Cy", "species": "space lizard"}
        turn = working([("Ash", "Trade"), (merchant, "Trade"), (lizard, "Explore")])
        turn("Do", 40, 40, 95, "Fuel", "Roll again", 95, 40, "Fuel", "No", 25, 20, "A rumor")
        assert turn.changes() == {"fuel": 2, "credits": -3, "rumors": 1}

    def test_a_short_crew_recruits_without_a_roll_and_the_recruit_brings_no_credits(self):
        turn = working([("Ash", "Recruit"), ("Bo", "Recruit")], *SIX[2:5])("Do", 40, 1, 6, 50)
        assert turn.changes() == {
            "credits": -2,
            **dict.fromkeys(("Technician", "Technician's hand gun", "Technician's nano-doc"), 1),
            "Technician tech": 0.5,
        }
        assert not [label for label in turn.buttons if "Give" in label or "stash" in label]

    @pytest.mark.parametrize(("kit", "dice", "size"), [([], [4], 6), ([], [5], 7), (["mk ii translator"], [1, 5], 7)])
    def test_a_full_crew_has_to_look(self, kit, dice, size):
        turn = working([({"name": "Ash", "kit": kit}, "Recruit")], *SIX[1:])("Do", *dice, *PLAIN_PAST * (size == 7))
        assert (len(turn.campaign.crew), turn.ask.key) == (size, "equipment")

    def test_tracking_with_a_credit_and_a_map(self):
        turn = working([("Ash", "Track")], enemies=["Gang", "Punks"], stash=["local map"])("+1", "+2", "Do")
        assert turn.ask.needs == 2
        assert turn(2, "Punks").changes() == {"credits": -1, "local map": -1}
        assert turn("Ready", 3, "Attack the Punks", 1, 1).campaign.encounter.opposition.name == "Punks"

    def test_loaded_dice_earn_until_a_six(self):
        def gamble(*dice):
            return working([({"name": "Ash", "kit": ["loaded dice"]}, "Gamble")])("Do", *dice).changes()

        assert gamble(5) == {"credits": 5}
        assert gamble(6, 50) == {"credits": 6, "Ash's loaded dice": -1, "Ash sick_bay": 1}


class TestEquipment:
    def test_things_change_hands_but_not_a_personal_item(self):
        turn = at("equipment", {"name": "Ash", "kit": ["rifle", "fine blade"]}, "Bo", stash=["frag vest"])
        turn("rifle: Give to Bo", "frag vest: Give to Ash")
        assert turn.changes() == {"Ash's rifle": -1, "Bo's rifle": 1, "frag vest": -1, "Ash's frag vest": 1}
        assert not [label for label in turn.buttons if label.startswith("fine blade")]

    def test_sharing_out_passes_guns_down_and_leaves_a_blade_with_its_owner(self):
        ash, bo = (
            {"name": "Ash", "kit": ["shot gun", "assault blade"], "combat_skill": 1},
            {"name": "Bo", "kit": ["auto rifle"]},
        )
        turn = at("equipment", ash, bo, stash=["rattle gun", "concealed blade", "frag vest"])("Share out")
        kits = [[item.name for item in turn.campaign.carried_by(each)] for each in turn.campaign.crew]
        assert kits == [["assault blade", "rattle gun", "frag vest"], ["auto rifle", "concealed blade"]]

    def test_a_permanent_fitting_does_nothing_until_it_is_fitted_for_good(self):
        turn = at("equipment", {"name": "Ash", "kit": ["rifle", "upgrade kit", "seeker sight", "seeker sight"]})

        def rifle():
            (weapon,) = turn.campaign.profile(turn["Ash"]).usable_weapons
            return weapon.range, weapon.standing_bonus

        assert rifle() == (24, 1)
        turn("upgrade kit: Fit", "seeker sight: Fit")
        assert rifle() == (26, 1)
        assert [label for label in turn.buttons if "Take off" in label] == ["rifle: Take off the seeker sight"]

    def test_only_one_relic_is_traded_in_a_turn(self):
        turn = at("equipment", stash=["alien relic"] * 3)("alien relic: Trade", 40)
        assert (turn.changes(), "alien relic: Trade it" in turn.buttons) == ({"alien relic": -1}, False)

    def test_broken_loot_costs_three_to_repair(self):
        turn = at("equipment", stash=[{"name": "old droid", "repair_cost": 3}])
        assert "old droid: Switch it on" not in turn.buttons
        assert turn("old droid: Repair", "old droid: Switch", *PLAIN_PAST).campaign.crew[-1].species == "droid"
        assert turn.campaign.credits == 7

    def test_each_star_is_used_once(self):
        turn = at("equipment", options={"star_rainy_day": True, "star_mate": True})("★ Rainy", 4, "★ Did", *PLAIN_PAST)
        assert (turn.campaign.credits, len(turn.campaign.crew)) == (14, 2)
        assert not [label for label in turn.buttons if "★" in label]


class TestEncounter:
    @pytest.mark.parametrize(
        ("die", "changes"), [(2, {"rumors": -2, "quests": 1}), (3, {"rumors": -3, "quests": 1}), (4, {})]
    )
    def test_rumors_become_a_quest(self, die, changes):
        assert at("rumors", rumors=3)(die).changes() == changes

    def test_on_a_quest_two_rumors_buy_a_clue(self):
        assert at("rumors", rumors=5, quests=1)("Turn", "Keep").changes() == {"rumors": -2, "clues": 1}

    @pytest.mark.parametrize(
        ("die", "clues", "is_the_end"), [(1, 2, False), (2, 3, False), (4, 3, False), (5, 2, True)]
    )
    def test_a_quests_progress(self, die, clues, is_the_end):
        campaign = at("encounter", quests=1, clues=2)("Follow", die, 1, 1, 1, 1).campaign
        assert (campaign.clues, campaign.encounter.is_the_finale) == (clues, is_the_end)

    def test_an_enemy_finds_you_on_their_number_or_less_and_a_nemesis_brings_one_more(self):
        turn = at("encounter", enemies=["Gang", "Punks", "(Pirates)"]).submit("enemy", "Punks", extra=1)(2, 2, 3, 5)
        assert turn.ask.prompt == "Enemy mission: Punks, 8 strong."
        assert at("encounter", enemies=["Gang", "Punks", "(Pirates)"])(3).ask.key == "opposition"

    def test_a_patrons_job_is_offered_first(self):
        turn = at("encounter", diary=TurnState(offers=(Offer(patron="pirates", task="find someone"),)))
        assert list(turn.buttons) == ["For pirates: find someone", "An Opportunity mission"]

    def test_the_gap_in_the_table_of_targets_is_rolled_again(self):
        assert at("encounter")(1, 1, 1, 43, 45, 42).campaign.encounter.aim == "The target is a bridge."

    def test_with_nobody_fit_the_turn_goes_on_without_a_battle(self):
        assert at("encounter", {"name": "Ash", "sick_bay": 2}).ask.key == "shopping"

    def test_against_another_crew_there_are_no_enemies_patrons_or_quests(self):
        turn = at("encounter", enemies=["Gang"], quests=1, options={"opponent": "two crews"})
        assert turn.ask.prompt == "Rival mission: another crew."
