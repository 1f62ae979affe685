"""The scenario components, each called for from the menu as a player would."""

import pytest
import shapely

from engine.play.forms import FormContext
from engine.play.secrecy import public_entry_at
from engine.table.records import InputError
from engine.tactics.ground.contact import occupies
from engine.tactics.progress import Progress
from engine.tactics.turns.calls import CALLS
from tests.support.squad_battle import loner, squad
from tests.support.tables import box, opening, piece
from tests.support.tactics_battle import RULES, Battle, vehicle

WOOD = piece("area", box(6, 8, 16, 14), id="wood")
HUT = piece("interior", box(8, 8, 12, 12), id="hut", openings=[opening("door", [9.2, 8], [10.8, 8])])


def blue(**fields):
    return loner("blue", 10, 5, **fields)


DEFAULT_RESULTS = {
    "support": "You can call Area Denial on 7+.",
    "goal": "An objective for you: Kill Target. Kill red.",
    "test": "blue rolls 1, needing 5, and fails.",
    "hazard": "blue is exposed to gas. Damage, needing 4+: 1.",
    "communication": "blue rolls 1, needing 4, and fails.",
    "jamming": "blue rolls 1. red-spare rolls 1. blue scores 2, and red-spare 2. red-spare gets through.",
    "negotiation": "blue rolls 1. red-spare rolls 1. blue scores 2, and red-spare 2. It drags on for another round.",
    "intuition": "blue rolls 1, and is none the wiser.",
    "identification": 'blue can make things out to 3", and cannot tell who they are.',
    "rivalry": "blue rolls 1, and helps.",
    "suspicion": "blue rolls 1, and carries on.",
    "construction": "blue rolls 1: The work is at 1 of 10.",
    "research": "blue rolls 1: The work is at 0 of 10.",
    "alarm": "At minute 10: Time is up.",
    "cloud": "A cloud of smoke hangs over the table.",
    "chemicals": "Chemicals are marked on the table.",
    "dangerous-terrain": "Dangerous terrain is marked on the table.",
    "door": "A door of the hut: locked.",
    "charges": "1 figure will carry a demolition charge.",
    "visibility": "Visibility is poor: a unit can fire only at what it spots.",
    "item": "The item is on the table.",
    "reaction": "Reaction, 2. Hostile: they attack at once.",
    "agenda": "Agenda, 1. Retrieve Something, from the hut, and take it back to where they began.",
    "seed": "Scenario seed 1, on pages 84 and 85.",
    "purpose": "The objective, 1: capture something.",
    "villain": "A 1: the villain is gone for good.",
}
DEFAULT_SECRETS = {"minefield": "Undetected mines, like a frag grenade.", "conceal": "blue is concealed in the hut."}


def calls_on_offer(battle):
    return CALLS.keys() & {each.form for each in RULES.links(FormContext(battle.game.state, {}))}


def test_a_call_is_on_offer_only_if_it_can_apply():
    battle = Battle(blue(), loner("red", 20, 15), HUT)
    assert calls_on_offer(battle) == DEFAULT_RESULTS.keys() | DEFAULT_SECRETS.keys()
    assert CALLS.keys() - calls_on_offer(battle) == {"bring-out", "battle-support", "clear-away"}


@pytest.mark.parametrize("name", [*DEFAULT_RESULTS, *DEFAULT_SECRETS])
def test_a_call_runs_with_its_default_values(name):
    battle = Battle(blue(), loner("red", 20, 15), HUT)
    battle.loaded(damage=1, reaction=1, agenda=1, seed=1, purpose=1, villain=1)
    if battle.submit(name).roll().ask.key == "point":
        battle.tap(30, 30).roll()
    assert battle.story == DEFAULT_RESULTS.get(name, "")
    assert " ".join(RULES.secrets(battle.game.state).lines) == DEFAULT_SECRETS.get(name, "")
    assert battle.ask.key == "phase"


def test_a_marker_can_be_taken_away_but_not_the_token_of_a_shut_door():
    battle = Battle(blue(), HUT).submit("door")
    assert "clear-away" not in calls_on_offer(battle)
    assert battle.submit("chemicals", place="hut").terrain == ["hut", "locked", "chemicals"]
    assert battle.submit("clear-away").terrain == ["hut", "locked"]


class TestClouds:
    def test_one_blocks_sight_until_it_drifts_or_clears(self):
        battle = Battle(blue(), loner("red", 10, 25)).submit("cloud").tap(10, 15)
        assert "Fire at red" not in battle.loaded(cloud=3).end_the_round().offered("blue")
        assert "Fire at red" in battle.loaded(cloud=6, wind=2).end_the_round().offered("blue")
        assert battle.field.table.terrain[0].pose[0] == pytest.approx((13, 15))
        assert battle.loaded(cloud=1).end_the_round().terrain == []

    def test_gas_harms_those_that_it_drifts_over(self):
        battle = Battle(blue(), loner("red", 13, 15)).submit("cloud", kind="gas", radius=1).tap(10.5, 15)
        assert battle.loaded(cloud=6, wind=2).end_the_round(avoidance=3)["red"] is None

    @pytest.mark.parametrize(("is_vented", "left"), [(False, ["hut", "smoke"]), (True, ["hut"])])
    def test_indoors_it_keeps_within_the_walls(self, is_vented, left):
        battle = Battle(blue(), HUT).submit("cloud", radius=6, is_vented=is_vented).tap(10, 10)
        assert shapely.Polygon(battle.field.table.terrain[1].outline).bounds == (8, 8, 12, 12)
        assert battle.loaded(cloud=6).end_the_round().terrain == left


class TestHazards:
    @pytest.mark.parametrize(
        ("fields", "chemicals", "needs"),
        [
            ({}, {}, [4]),
            ({"rank": "civilian"}, {}, [6]),
            ({"abilities": ["protective gear"]}, {"is_insidious": True}, [3]),
            ({"abilities": ["enviro-suit"]}, {}, []),
            ({"species": "Soulless"}, {}, []),
            ({"species": "Soulless"}, {"is_corrosive": True}, [2]),
        ],
    )
    def test_chemicals_are_avoided_by_protection(self, fields, chemicals, needs):
        battle = (
            Battle(blue(**fields, kill_points=3), WOOD)
            .submit("chemicals", place="wood", **chemicals)
            .walk("blue", 10, 8.5)
        )
        assert (battle.needs("avoidance"), battle.profile("blue").kill_points) == (needs, 3 - len(needs))

    def test_they_are_rolled_for_once_in_each_round(self):
        battle = Battle(blue(), WOOD).submit("chemicals", place="wood").walk("blue", 10, 8.5, avoidance=6)
        assert [len(battle.end_the_round(avoidance=6).needs("avoidance")) for _ in range(2)] == [1, 2]

    @pytest.mark.parametrize(
        ("size", "ground", "faces", "left"),
        [
            (3, {}, {"danger": 2}, 3),
            (3, {"is_severe": True}, {"danger": 2}, 2),
            (3, {}, {"test": 6}, 3),
            (1, {}, {}, 1),
            (3, {}, {"save": 6}, 3),
            (3, {"is_corrosive": True}, {"save": 6}, 2),
        ],
    )
    def test_dangerous_terrain(self, size, ground, faces, left):
        battle = Battle(squad("blue", 10, 5, size, saves=[6]), WOOD).submit("dangerous-terrain", place="wood", **ground)
        assert (len(battle.walk("blue", 10, 8.5, **faces)["blue"]), battle["blue"].markers.has_losses) == (left, False)

    def test_the_ai_goes_round_what_it_knows_of(self):
        battle = Battle(loner("red", 10, 20, weapons=["Blade"]), blue(), opponent="solo")
        battle.submit("minefield", is_hidden=False, width=3).tap(10, 17).activate("red")
        assert (battle.needs("mines"), battle.at("red")[1] < 17) == ([], True)


class TestMines:
    @pytest.mark.parametrize(
        ("mover", "field", "needs"),
        [
            (blue(), {"is_hidden": False}, [2]),
            (blue(), {}, [3]),
            (squad("blue", 10, 5, 2), {}, [4]),
            (vehicle("blue", 10, 4, "Light walker"), {"is_hidden": False}, [3]),
            (vehicle("blue", 10, 4), {}, [6]),
            (vehicle("blue", 10, 4, "Scouter"), {}, []),
            (vehicle("blue", 10, 4, "Scouter"), {"is_aerial": True}, [5]),
        ],
    )
    def test_the_avoidance_roll(self, mover, field, needs):
        battle = Battle(mover).submit("minefield", **field).tap(10, 8).walk("blue", 10, 8, mines=6)
        assert (battle.needs("mines"), battle.terrain) == (needs, ["mines"] * len(needs))

    def test_a_hidden_field_is_off_the_table_until_it_goes_off(self):
        battle = Battle(squad("blue", 10, 5, 2), squad("blue-b", 30, 5, 2)).submit("minefield").tap(10, 8)
        assert (battle.terrain, battle.story, RULES.secrets(battle.game.state).marks[0].label) == (
            [],
            "",
            "hidden mines",
        )
        battle.loaded(mine=1, blast=[6, 1], damage=6).walk("blue", 10, 8, mines=1)
        assert (len(battle["blue"]), battle["blue"].markers.has_losses, RULES.secrets(battle.game.state).marks) == (
            1,
            False,
            (),
        )

    @pytest.mark.parametrize(("abilities", "terrain"), [(["mine detector"], ["mines"]), ([], [])])
    def test_a_detector(self, abilities, terrain):
        assert Battle(blue(abilities=abilities)).submit("minefield").tap(10, 12).walk("blue", 10, 7).terrain == terrain


class TestDoors:
    def shut(self, lock="locked", **fields):
        return Battle(loner("blue", 10, 7.2, **fields), HUT).submit("door", lock=lock)

    def can_enter(self, battle):
        return battle.activate("blue").move("blue", 10, 9.5).ask.warnings == ()

    @pytest.mark.parametrize(
        ("lock", "fields", "deed", "die", "opens"),
        [
            ("locked", {}, "Pick", 5, False),
            ("locked", {}, "Pick", 6, True),
            ("locked", {"abilities": ["lockpicks"]}, "Pick", 5, True),
            ("electronic lock", {"savvy": 1}, "Pick", 5, False),
            ("barricaded", {}, "Breach", 5, False),
            ("barricaded", {"weapons": ["Breaching axe"]}, "Breach", 3, True),
            ("barricaded", {"weapons": ["Penetrator grenade"]}, "Breach", 1, True),
        ],
    )
    def test_getting_in(self, lock, fields, deed, die, opens):
        assert self.can_enter(self.shut(lock, **fields).act("blue", deed, test=die, breach=die)) == opens

    def test_the_button_counts_what_the_figure_adds(self):
        offered = self.shut(savvy=1, abilities=["lockpicks"], weapons=["Breaching axe"]).offered("blue")
        assert {"Pick the lock, 4+", "Breach the door, 3+"} <= {*offered}

    def test_a_hulker_gives_up_on_one_job_and_not_on_the_next(self):
        battle = self.shut(species="Hulker").act("blue", "Pick", test=1).activate("blue")
        with pytest.raises(InputError, match="will not try again"):
            battle.pick("Pick the lock")
        assert len(battle.pick("Barricade").roll().needs("test")) == 2

    def test_a_lock_that_is_beyond_a_figure_has_a_barred_button(self):
        with pytest.raises(InputError, match=r"would need 7\+ on one die"):
            self.shut("electronic lock").act("blue", "Pick")

    def test_one_is_locked_from_inside_and_a_barricade_cannot_be_picked(self):
        battle = Battle(loner("blue", 10, 7.2), loner("red", 10, 8.9), HUT)
        assert self.can_enter(Battle(loner("blue", 10, 7.2), HUT))
        assert "Pick the lock, 6+" in battle.act("red", "Lock the door").offered("blue")
        offered = battle.act("red", "Barricade", test=5).offered("blue")
        assert ("Pick the lock, 6+" in offered, "Breach the door, 6+" in offered) == (False, True)

    def test_a_door_upstairs_is_apart_from_the_one_below_and_out_of_reach_from_the_ground(self):
        below, above = (opening("door", [9.2, 8], [10.8, 8], sill=sill, top=sill + 1.8) for sill in (0, 2.5))
        house = HUT | {"height": 5, "floors": [2.5], "openings": [below, above]}
        battle = Battle(loner("blue", 10, 7.2), house).submit("door", door="hut at 10, 8, floor 1")
        assert [each.sill for each in battle.field.table.terrain[0].openings] == [0]
        assert [each for each in battle.offered("blue") if "door" in each or "lock" in each] == ["Barricade the door"]

    def test_a_door_in_a_wall_that_has_fallen_is_no_door(self):
        ruin = HUT | {"walls": [{"from": [8, 8], "to": [12, 8], "top": [[0, 0]]}]}
        assert "Barricade the door" not in Battle(loner("blue", 10, 7.2), ruin).offered("blue")


class TestDemolition:
    def primed(self):
        battle = Battle(squad("blue", 9, 7.3, 2), loner("red", 10, 10), HUT).submit("charges", unit="blue", count=2)
        return battle.act("blue", "Set charges").pick("5 minutes").loaded(clock=3)

    def test_the_feature_goes_with_all_who_are_at_it_when_the_timer_runs_out(self):
        battle = self.primed().walk("blue", 9, 4).end_the_round()
        assert battle.terrain == ["hut", "charges 2/2, at minute 5"]
        assert (battle.end_the_round().terrain, battle["red"], len(battle["blue"])) == ([], None, 2)

    def test_only_those_who_laid_them_set_the_timer(self):
        assert ["Set the timer" in self.primed().offered(unit) for unit in ("blue", "red")] == [True, False]

    def test_defusing_is_barred_for_a_figure_that_cannot_pass(self):
        battle = self.primed()
        battle.game.edit([battle["red"].lead.set(savvy=-1)])
        with pytest.raises(InputError, match=r"red would need 7\+"):
            battle.act("red", "Defuse")

    def test_one_charge_defused_saves_it(self):
        assert self.primed().act("red", "Defuse", test=6).end_the_round().end_the_round().terrain == ["hut"]


class TestItems:
    def carrying(self, *traits, **fields):
        return (
            Battle(blue(**fields), loner("red", 10, 25))
            .submit("item", traits=list(traits))
            .tap(10, 8)
            .walk("blue", 10, 7.5)
        )

    @pytest.mark.parametrize(
        ("traits", "hint", "fires"),
        [
            ((), '4" and act, or Dash 6"', True),
            (["cumbersome"], '4" and act, or Dash 4"', True),
            (["human-sized"], '2" and act', False),
        ],
    )
    def test_a_burden(self, traits, hint, fires):
        battle = self.carrying(*traits).activate("blue")
        assert (hint in battle.ask.hint, "Fire at red" in battle.labels) == (True, fires)

    @pytest.mark.parametrize(("savvy", "carrier"), [(1, None), (2, "blue1")])
    def test_a_complicated_one(self, savvy, carrier):
        battle = (
            Battle(squad("blue", 10, 5, savvy=savvy))
            .submit("item", traits=["complicated"])
            .tap(10, 8)
            .walk("blue", 10, 7.5)
        )
        assert battle.field.table.objectives[0].carrier == carrier

    @pytest.mark.parametrize(("die", "left"), [(1, 0), (2, 1)])
    def test_a_fragile_one_may_break_where_its_bearer_falls(self, die, left):
        assert (
            len(self.carrying("fragile").loaded(item=die).fire("red", hit=6, damage=6).field.table.objectives) == left
        )

    @pytest.mark.parametrize(
        ("fields", "y", "die", "is_found"),
        [
            ({}, 9, 4, True),
            ({}, 9, 3, False),
            ({}, 10, 6, False),
            ({"savvy": 1}, 10, 4, True),
            ({"species": "Feral"}, 9, 3, True),
            ({"abilities": ["investigator"]}, 9, 3, True),
        ],
    )
    def test_searching(self, fields, y, die, is_found):
        battle = Battle(blue(**fields)).submit("item", showing="hidden", number=4).tap(10, y)
        assert bool(battle.act("blue", "Search", search=die).field.table.objectives) == is_found

    def test_one_that_is_not_obvious_is_noticed_from_8_inches(self):
        battle = Battle(blue()).submit("item", showing="not obvious").tap(10, 16)
        assert [len(battle.walk("blue", 10, y).field.table.objectives) for y in (7, 8)] == [0, 1]

    def test_one_can_be_hidden_in_play(self):
        battle = self.carrying().act("blue", "Hide", hiding=1)
        assert (battle.field.table.objectives, RULES.secrets(battle.game.state).lines) == (
            (),
            ("The item is hidden, and found on 2+.",),
        )


class TestConcealment:
    def hiding(self, **fields):
        return Battle(loner("blue", 10, 2), squad("red", 30, 40, 3), WOOD, **fields).submit(
            "conceal", unit="red", feature="wood"
        )

    @pytest.mark.parametrize(("die", "away"), [(4, "concealed"), (5, None)])
    def test_an_observation_roll_that_reaches_the_feature_reveals_it(self, die, away):
        assert self.hiding().activate("blue", observation=die)["red"].markers.away == away

    def alone(self, *, is_concealed):
        """Blue has nobody to spot. The one red unit is in the wood, or in the open."""
        battle = Battle(loner("blue", 10, 2), squad("red", 30, 40, 3), WOOD, spares=False)
        return battle.submit("conceal", unit="red", feature="wood") if is_concealed else battle

    def test_a_failed_test_against_features_gives_nothing_away(self):
        battle = self.alone(is_concealed=True).loaded(secret_observation=4).activate("blue")
        assert (battle.asked, "observ" in battle.story, battle["red"].markers.away) == ([], False, "concealed")
        game = battle.game
        told = [public_entry_at(RULES, game, number) for number in range(len(game.log))]
        rolls = [[fact.key for each in log for fact in each.facts if fact.fact == "roll"] for log in (game.log, told)]
        assert set(rolls[0]) - set(rolls[1]) == {"secret observation"}

    def test_a_secret_test_that_reaches_the_feature_reveals_it(self):
        battle = self.alone(is_concealed=True).loaded(secret_observation=5).activate("blue")
        assert (battle["red"].markers.away, "blue spots somebody" in battle.story) == (None, True)

    @pytest.mark.parametrize("is_concealed", [False, True])
    def test_scan_looks_the_same_whether_or_not_anybody_is_concealed(self, is_concealed):
        battle = self.alone(is_concealed=is_concealed).loaded().activate("blue")
        assert [each.rank for each in battle.ask.options if each.key == "scan"] == ["more"]
        assert "blue scans the terrain." in battle.pick("Scan").story

    def test_walking_in_reveals_it(self):
        battle = self.hiding().walk("blue", 10, 6)
        assert (battle["red"].markers.away, "wood" in battle.story) == ("concealed", False)
        assert occupies(battle.walk("blue", 10, 8.5)["red"], battle.field.land.features[0])

    def test_the_game_master_brings_it_out(self):
        assert self.hiding().submit("bring-out").roll()["red"].markers.away is None

    def test_the_ai_springs_its_ambush_in_its_own_phase(self):
        battle = self.hiding(opponent="solo")
        assert battle["red"].markers.away == "concealed"
        battle.game.edit([Progress.set(side="enemy")], interrupts=True)
        assert "An ambush" in battle.story

    def test_your_own_unit_comes_out_when_it_is_activated(self):
        battle = Battle(blue(), loner("red", 10, 25), WOOD).submit("conceal", unit="blue", feature="wood")
        assert battle.activate("blue").pick("Come out").roll().ask.prompt == "blue: move it, or act where it stands."


class TestConfusion:
    def confused(self, *things):
        return Battle(squad("blue", 10, 5, 2), *things, units={"blue": {"confused": True}})

    @pytest.mark.parametrize(("die", "acts"), [(4, False), (5, True)])
    def test_it_takes_a_training_test_to_act(self, die, acts):
        assert (self.confused().activate("blue", test=die).ask.key == "activation") == acts

    def test_fire_a_near_enemy_or_a_character_ends_it(self):
        assert not self.confused(loner("red", 10, 25)).fire("red")["blue"].markers.confused
        assert not self.confused(loner("red", 10, 16)).walk("red", 10, 13)["blue"].markers.confused
        assert not self.confused(loner("blue-b", 10, 10)).walk("blue-b", 10, 7.5, test=5)["blue"].markers.confused


class TestVisibility:
    @pytest.mark.parametrize(
        ("visibility", "rounds"), [("limited", [1, 2, 3, 4, 5]), ("dawn", [1, 2]), ("dusk", [4, 5]), ("normal", [])]
    )
    def test_when_it_is_poor(self, visibility, rounds):
        battle, dim = Battle(blue(), minutes=99).submit("visibility", visibility=visibility), []
        for number in range(1, 6):
            if battle.field.is_dim:
                dim.append(number)
            battle.end_the_round()
        assert dim == rounds

    @pytest.mark.parametrize(("die", "fires"), [(4, False), (5, True)])
    def test_every_target_is_uncertain_and_overwatch_may_miss(self, die, fires):
        battle = Battle(blue(), loner("red", 10, 16)).submit("visibility")
        assert ("Fire at red" in battle.activate("blue", observation=die).labels) == fires
        battle.pick("Overwatch").walk("red", 10.5, 16).pick("Fire").roll(observation=die)
        assert (bool(battle.needs("hit")), battle["blue"].markers.overwatch) == (fires, False)


class TestWeapons:
    def volleys(self, ability, **faces):
        battle = Battle(blue(abilities=[ability]), loner("red", 10, 15))
        while "Fire at red" in battle.offered("blue") and len(battle.needs("hit")) < 4:
            battle.pick("Fire").roll(**faces)
        return len(battle.needs("hit"))

    def test_dwindling_ammo(self):
        assert self.volleys("dwindling ammo") == 2

    def test_an_unreliable_weapon(self):
        assert [self.volleys("unreliable weapon", malfunction=die) for die in (1, 2)] == [1, 4]


class TestBeasts:
    @pytest.mark.parametrize(("is_attacked", "temper"), [(False, None), (True, "berserk")])
    def test_one_that_is_barely_tamed_may_go_berserk(self, is_attacked, temper):
        battle = Battle(blue(species="Krorg", abilities=["barely tamed"]), loner("red", 10, 25))
        if is_attacked:
            battle.fire("red", hit=6)
        assert battle.end_the_round(temper=2)["blue"].markers.temper == temper

    def test_then_it_attacks_its_own_side(self):
        battle = Battle(blue(species="Krorg"), loner("blue-b", 10, 9), units={"blue": {"temper": "berserk"}})
        assert "blue assaults blue-b" in battle.activate("blue").story

    def test_a_wild_one_is_calmed_befriended_and_trained(self):
        battle = Battle(blue(savvy=1, weapons=[]), loner("red", 10, 9, species="Gene-dog", abilities=["wild"]))
        assert battle.act("blue", "Calm", test=5)["red"].markers.temper is None
        assert battle.act("blue", "Calm", test=6)["red"].markers.temper == "calm"
        assert battle.walk("blue", 10, 7.4, "Befriend", test=5)["red"].side == "player"
        assert battle.act("blue", "Train", test=5).profile("red").abilities == ("barely tamed",)


class TestReinforcements:
    def coming(self, method, *things, unit="Infantry squad", **progress):
        battle = Battle(blue(), *things, progress={"round": 3} | progress, minutes=99)
        return battle.submit("add-unit", unit=unit, deployment=method)

    def arrival(self, battle, die=2):
        return battle.end_the_round().pick("Send").roll(arrival=die)

    def test_it_takes_a_roll_below_the_round_and_then_comes_on_by_the_road(self):
        battle = self.arrival(self.coming("reserve", piece("field", box(34, 0, 38, 48), id="road")), die=3)
        assert battle["Blue infantry"].markers.away == "on its way"
        assert battle.end_the_round(arrival=3)["Blue infantry"].centre == pytest.approx((36, 1), abs=2.5)

    def test_a_timed_one_comes_on_its_flank(self):
        battle = self.coming("reserve").submit("unit", "Blue infantry", due=5, entry="the left flank").loaded(clock=3)
        assert battle.end_the_round()["Blue infantry"].markers.away == "on its way"
        assert battle.end_the_round()["Blue infantry"].centre == pytest.approx((1, 24), abs=1.5)

    def test_piecemeal(self):
        battle = self.arrival(
            self.coming("reserve", scenario={"is_piecemeal": True}).submit("add-unit", deployment="reserve")
        )
        assert [battle[each].markers.away for each in ("Blue infantry", "Blue infantry B")] == [None, "on its way"]

    def test_a_flexible_reserve_comes_where_it_is_tapped(self):
        assert self.arrival(self.coming("flexible reserve")).tap(40, 9).roll()["Blue infantry"].centre == pytest.approx(
            (40, 1), abs=1.5
        )

    def test_a_drop_scatters_and_a_vehicle_sticks_in_terrain(self):
        battle = self.arrival(self.coming("drop", WOOD, unit="APC").loaded(scatter=3, direction=12)).tap(13, 6).roll()
        assert battle.profile("Blue APC").immobilised

    def test_a_drop_onto_the_enemy_costs_a_figure(self):
        battle = (
            self.arrival(self.coming("drop", loner("red", 30, 24)).loaded(scatter=3, direction=12)).tap(30, 20).roll()
        )
        assert len(battle["Blue infantry"]) == 4

    def test_a_teleport_is_exact_and_needs_room(self):
        battle = self.arrival(self.coming("teleport", loner("red", 30, 24))).tap(30, 22)
        assert "cannot lock on" in battle.ask.warnings[0]
        assert battle.tap(30, 18).roll()["Blue infantry"].centre == pytest.approx((30, 18), abs=1)


@pytest.mark.parametrize(
    ("form", "values", "faces", "words"),
    [
        (
            "communication",
            {"equipment": "captured or alien", "is_covert": True},
            {"test": 6},
            "needing 6, and succeeds",
        ),
        ("jamming", {"other": "red"}, {"opposed": [4, 3]}, "red is jammed"),
        ("jamming", {"other": "red"}, {"opposed": [3, 3]}, "red gets through"),
        ("negotiation", {"other": "red", "rank": "the first"}, {"opposed": [3, 3]}, "blue wins"),
        ("negotiation", {"other": "red", "is_reluctant": True}, {"opposed": [4, 3]}, "drags on"),
        ("intuition", {}, {"intuition": 5}, "works it out"),
        ("intuition", {"is_dense": True}, {"intuition": 1}, "will never"),
        ("identification", {"other": "red"}, {"observation": 4}, "identifies them"),
        ("identification", {"other": "red"}, {"observation": 3}, "cannot tell"),
        ("rivalry", {}, {"rivalry": 6}, "refuses"),
        ("rivalry", {"moment": "a chance to be rid of the rival"}, {"rivalry": 5}, "takes the chance"),
        ("suspicion", {}, {"suspicion": 6, "intuition": 5}, "investigates. blue rolls 5, and works it out"),
        ("research", {"has_help": True}, {"work": 6}, "is at 10 of 10, and is done"),
        ("research", {"is_an_expert": True}, {"work": 1}, "is at 0 of 10"),
        ("construction", {"is_an_expert": True}, {"work": 6}, "is at 7 of 10"),
    ],
)
def test_a_test_goes_into_the_log(form, values, faces, words):
    assert words in Battle(blue(), loner("red", 10, 14)).submit(form, figure="blue", **values).roll(**faces).story


def test_work_adds_up_under_its_name_and_is_shown_in_the_notes():
    battle = (
        Battle(blue())
        .submit("construction", name="Mast", difficulty=20)
        .roll(work=4)
        .submit("construction", name="mast")
        .roll(work=5)
    )
    assert "Mast: 9 of 20." in battle.ask.reasons


def test_an_event_comes_when_the_clock_passes_it():
    battle = Battle(blue()).submit("alarm", name="Boom", minutes=5).loaded(clock=4)
    assert ["Minute 5 has come: Boom." in battle.end_the_round().story for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    ("form", "values", "faces", "words"),
    [
        ("reaction", {"modifier": -2}, {"reaction": 4}, "Suspicious"),
        ("reaction", {"strangers": "K'Erin"}, {"reaction": 2}, "Hostile"),
        ("reaction", {"is_aggravated": True}, {"reaction": 3}, "Hostile"),
        ("agenda", {}, {"agenda": 26}, "Reach and Secure the wood"),
        ("seed", {}, {"seed": 83}, "Scenario seed 83, on page 88"),
        ("purpose", {}, {"purpose": 4}, "blow something up"),
        ("villain", {}, {"villain": 6}, "will be back"),
    ],
)
def test_a_table_is_rolled_on(form, values, faces, words):
    assert words in Battle(blue(), WOOD).loaded(**faces).submit(form, **values).story


def test_a_serian_keeps_an_unreliable_weapon_working():
    def is_at_risk(species):
        firer = blue(species=species, abilities=["unreliable weapon"])
        return bool(Battle(firer, loner("red", 10, 15)).fire().needs("malfunction"))

    assert (is_at_risk("Human"), is_at_risk("Serian")) == (True, False)
