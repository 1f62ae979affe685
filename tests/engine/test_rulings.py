"""Looking at a shot, and ruling on it, in each game."""

import math

import pytest

from engine.play.game import RULES_CHANGED, Game
from tests.support import five_parsecs_battle as parsecs
from tests.support import fubar_battle as fubar
from tests.support import tactics_battle as tactics
from tests.support.squad_battle import north, squad
from tests.support.tables import box, crew, foe, piece

SOLO = {"opponent": "solo"}


def depot(edge):
    """It is halfway to a target at (10, 15), and reaches west to that x."""
    return piece("block", box(edge, 9.5, 12.5, 10.5), height=4, name="depot")


def seen(battle):
    look = battle.ask.look()
    return look.sightlines[0].target, look.sightlines[0].verdict, look.is_a_close_call()


def restarted(battle, rules):
    game = Game(rules.next_step, battle.start, 1, battle.game.history, narrator=rules)
    assert RULES_CHANGED not in [fact.text for fact in game.log[-1].facts]
    battle.game = game
    return battle


def undo(battle):
    battle.game.go_to(battle.game.version - 1)
    return battle


def edge_of_doubt(start):
    """Return the battle in which the depot all but hides the target."""
    shown, hidden = 10.4, 8
    for _ in range(9):
        edge = (shown + hidden) / 2
        look = start(depot(edge)).ask.look
        shown, hidden = (edge, hidden) if look and look().sightlines[0].verdict != "blocked" else (shown, edge)
    return start(depot(shown))


class TestFiveParsecs:
    def enemy_turn(self, *pieces):
        thug = foe("thug", 10, 15, speed=0, weapons=["fury rifle"])
        return parsecs.Battle(crew("vex", 10, 5), thug, *pieces, phase="enemy")

    def test_only_doubt_in_sight_asks_for_a_look(self):
        assert seen(edge_of_doubt(lambda wall: parsecs.duel(9, wall).play("vex"))) == ("thug", "in cover", True)
        at_the_close_band = parsecs.duel(6).play("vex")
        assert (at_the_close_band.ask.marks[0].close_call, seen(at_the_close_band)[2]) == (True, False)

    def test_a_blocked_shot_is_not_rolled_until_it_is_undone(self):
        battle = restarted(parsecs.duel(8).play("vex", "blocked"), parsecs.RULES)
        assert (battle.ask.prompt, seen(battle)) == ("vex has no shot at thug: no sight.", ("thug", "blocked", False))
        assert "You rule that vex cannot see thug." in battle.story
        assert undo(battle).ask.needs == 5

    @pytest.mark.parametrize(("distance", "is_barred"), [(20, False), (25, True)])
    def test_looking_settles_nothing_for_a_shot_that_is_out_of_range(self, distance, is_barred):
        battle = parsecs.duel(distance, depot(6), vex={"weapons": ["rifle"]}).play("vex", "at:thug")
        assert (seen(battle)[1], battle.ask.look().is_barred) == ("blocked", is_barred)

    @pytest.mark.parametrize(("distance", "words"), [(10, "needing 6+"), (20, "out of range")])
    def test_a_ruling_goes_with_a_change_of_gun_only_if_that_is_in_range(self, distance, words):
        battle = parsecs.duel(distance, vex={"weapons": ["rifle", "hand gun"]})
        assert words in battle.play("vex", "in cover", "with:hand gun").ask.prompt

    def test_an_enemy_chooses_again_and_then_holds_its_fire(self):
        battle = self.enemy_turn(crew("ash", 20, 3))
        assert seen(battle)[0] == "vex"
        assert seen(restarted(battle.play("blocked"), parsecs.RULES))[0] == "ash"
        assert battle.play("blocked").ask.prompt.endswith("has no shot.")

    def test_an_order_shows_the_shot_from_its_ghost(self):
        battle = parsecs.Battle(crew("vex", 10, 5), foe("thug", 10, 25, ai="aggressive"), phase="enemy")
        assert battle.ask.look().sightlines[0].eye_view().eye[:2] == pytest.approx(battle.ask.ghosts[0].at[:2])

    def test_blocked_snap_fire_is_kept_for_later(self):
        holder = crew("vex", 10, 5, quick=True, holding=True)
        battle = parsecs.Battle(holder, foe("thug", 10, 20, ai="psycho"), phase="enemy")
        assert (battle.ask.key, seen(battle)[0]) == ("snap fire", "thug")
        assert (battle.play("blocked").ask.key, battle["vex"].profile.holding) == ("order", True)


class SquadRulings:
    """Blue faces red across open ground, and another red unit is further off."""

    def battle(self, *things, size=3, **fields):
        units = self.squad("blue", 10, 5, size), self.squad("red", 10, 15, size), self.squad("red-far", 24, 17, size)
        return self.game.Battle(*units, *things, **fields)

    def test_only_doubt_in_sight_asks_for_a_look(self):
        assert seen(self.battle().activate("blue"))[1:] == ("in the open", False)
        lone = self.squad("blue", 10, 5), self.squad("red", 10, 15)
        assert seen(edge_of_doubt(lambda wall: self.game.Battle(*lone, wall).activate("blue")))[1:] == (
            "in cover",
            True,
        )

    def test_every_firer_has_a_sightline(self):
        sightlines = self.battle().activate("blue").ask.look().sightlines
        assert sorted(each.eye_view().eye[0] for each in sightlines) == [10, 11.5, 13]

    def test_a_ruling_changes_the_dice_and_outlasts_a_restart(self):
        battle = restarted(self.battle().activate("blue").pick("in cover"), self.game.RULES)
        assert "You rule that blue sees red in cover." in battle.story
        assert battle.pick(self.fire_at_red).ask.needs == self.in_the_open + 1

    def test_a_ruling_holds_for_that_shot_only(self):
        battle = self.battle().activate("blue").pick("in cover")
        assert seen(undo(battle))[1] == "in the open"
        assert seen(battle.pick("in cover").move("blue1", 10, 5.8))[1] == "in the open"
        battle.pick("in cover").pick(self.fire_after_moving).roll()
        assert seen(battle.activate("blue"))[1] == "in the open"

    def test_a_ruling_can_be_given_in_place_of_the_dice(self):
        battle = self.battle().activate("blue").pick(self.fire_at_red)
        assert (battle.ask.key, battle.ask.needs) == ("hit", self.in_the_open)
        assert restarted(battle.pick("in cover"), self.game.RULES).ask.needs == self.in_the_open + 1

    def test_a_blocked_target_gives_way_to_the_next(self):
        battle = self.battle().activate("blue").pick("blocked")
        assert [label for label in battle.labels if label.endswith("ire at red")] == []
        assert seen(battle)[0].startswith("red-far")

    def test_an_unseen_target_can_be_ruled_in_sight(self):
        battle = self.battle(depot(6), size=1).activate("blue").pick("look:red")
        assert seen(battle)[1] == "blocked"
        assert battle.pick("in the open").pick(self.fire_at_red).ask.needs == self.in_the_open

    def test_a_ruling_gives_no_shot_to_a_firer_that_plainly_sees_nothing(self):
        screen = piece("block", box(9, 5.6, 10.7, 6), height=4)
        battle = self.game.Battle(
            self.squad("blue", 10, 5), self.squad("blue", 12.5, 5, id="blue2"), self.squad("red", 10, 15), screen
        )
        verdicts = [each.verdict for each in battle.activate("blue").pick("in cover").ask.look().sightlines]
        assert verdicts == ["in cover", "blocked"]

    def ai_order(self, *things):
        units = self.squad("blue", 10, 5, 3), self.squad("red", 10, 15, 3, speed=0)
        battle = self.game.Battle(*units, *things, objectives=[{"id": "hill", "at": [11.5, 16]}], **SOLO)
        return self.first_order(battle)

    def first_order(self, battle):
        battle.game.edit([self.red_is_next], interrupts=True)
        while battle.ask.key != "order":
            battle.game.answer([6] * battle.ask.count)
        return battle

    def test_the_ai_chooses_again_or_holds_its_fire(self):
        battle = self.ai_order(self.squad("blue-far", 22, 3, 3)).pick("blocked")
        assert battle.ask.prompt.endswith("fires at blue-far.")
        restarted(battle, self.game.RULES).pick("blocked")
        assert ("fires at" in battle.story.split("You rule")[-1], battle["red"].has_acted) == (False, True)

    def test_an_order_shows_the_shot_from_its_ghosts_and_keeps_a_ruling(self):
        red, blue = self.squad("red", 10, 33, 3), self.squad("blue", 10, 5, 3)
        battle = self.game.Battle(red, blue, objectives=[{"id": "hill", "at": [11.5, 27]}], **SOLO)
        self.first_order(battle)
        eye = battle.ask.look().sightlines[0].eye_view().eye[:2]
        assert min(math.dist(eye, ghost.at[:2]) for ghost in battle.ask.ghosts) < 0.01
        assert battle.pick("in cover").pick("arrived").ask.needs == self.in_the_open + 1

    def test_a_blocked_reaction_is_not_spent(self):
        battle = self.game.Battle(
            self.squad("blue", 10, 5, 3), self.squad("red", 10, 15, 3), units={"red": self.watching}, **SOLO
        )
        before = battle["red"].markers, battle["blue"].markers.model_dump().get("attacked_by")
        battle.activate("blue").move("blue1", 10, 6).pick("Done")
        while battle.ask.key == "hit":
            battle.pick("blocked")
        assert "red holds its fire." in battle.story
        assert (battle["red"].markers, battle["blue"].markers.model_dump().get("attacked_by")) == before


class TestTactics(SquadRulings):
    game, squad = tactics, staticmethod(squad)
    fire_at_red = fire_after_moving = "fire:red"
    in_the_open, watching = 4, {"overwatch": True}
    red_is_next = tactics.Progress.set(active=["red"], side="enemy")

    def test_doubt_in_range_asks_for_no_look(self):
        battle = tactics.Battle(squad("blue", 10, 5), squad("red", 10, north(23.98))).activate("blue")
        assert seen(battle)[1:] == ("in the open", False)


class TestFubar(SquadRulings):
    game, squad = fubar, staticmethod(fubar.squad)
    fire_at_red, fire_after_moving = "shoot:red", "move+shoot:red"
    in_the_open, watching = 4, {"on_guard": True}
    red_is_next = fubar.Progress.set(active=[], order=["Red", "Blue"])

    def test_a_look_gives_no_range_away_before_declaring(self):
        sightlines = self.battle(declare_first=True).activate("blue").ask.look().sightlines
        assert {each.reasons for each in sightlines} == {("In the open.",)}
