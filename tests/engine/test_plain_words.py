"""Names that can be told apart, buttons that cannot work, and rolls that are skipped."""

import pytest

from engine.fubar.armies.catalogue import READY_MADE
from engine.fubar.muster.recruiting import raise_an_army
from engine.fubar.muster.setting_up import BOOK
from engine.fubar.progress import Progress as FubarProgress
from engine.play.facts import Note, Rolled
from engine.play.game import Game
from engine.play.log import Entry
from engine.play.mark_drawings import draw_marks
from engine.play.marks import Ghost
from engine.play.state import State
from engine.squads.call_signs import CALL_SIGNS
from engine.table.layouts import generated_table
from engine.table.records import InputError
from engine.tactics.armies.designs import Design
from engine.tactics.muster.recruiting import recruit
from engine.tactics.progress import Progress
from tests.support import fubar_battle, tactics_battle
from tests.support.reports import unreported_rolls
from tests.support.squad_battle import field_of, squad
from tests.support.tables import box, piece


def recruited(designs, *, has_call_signs=True):
    state = State(generated_table(1)).after([Progress.set(has_call_signs=has_call_signs)])
    for side in ("player", "enemy"):
        for design in designs:
            state = state.after(recruit(state, design, side).in_reserve)
    return state


def test_units_get_call_signs_with_different_initials_and_keep_their_ids():
    state = recruited([Design(kind="Infantry squad")] * 4)
    units = state.table.units
    assert [each.id for each in units[4:6]] == ["Red infantry", "Red infantry B"]
    assert len({each.name[0] for each in units}) == 8
    assert {each.name.split()[1] for each in units} == {"infantry"}
    assert state.rolls == 0


def test_a_name_that_the_player_gave_stays():
    unit = recruited([Design(kind="Infantry squad", name="Old Guard")]).table.units[0]
    assert (unit.id, unit.name) == ("Old Guard", None)


def test_a_battle_that_was_saved_without_call_signs_gets_none():
    state = recruited([Design(kind="Infantry squad")], has_call_signs=False)
    assert [each.name for each in state.table.units] == [None, None]


def test_a_unit_that_joins_a_battle_begun_with_the_figures_on_the_table_has_a_call_sign():
    game = Game(tactics_battle.RULES.next_step, field_of(squad("blue", 20, 5, 3), squad("red", 20, 44, 3)), 1)
    game.answer("start")
    state = game.state.after(recruit(game.state, Design(kind="Infantry squad"), "enemy").in_reserve)
    assert state.table.units[-1].name.removesuffix(" infantry") in CALL_SIGNS["enemy"]


def test_two_armies_from_one_list_have_different_names():
    state = State(generated_table(1)).after([FubarProgress.set(has_call_signs=True)])
    army = next(iter(READY_MADE.values()))
    for colour in ("Blue", "Red"):
        state = state.after(list(raise_an_army(state, BOOK, army, colour)))
    blue, red = FubarProgress.of(state).names.values()
    assert blue[0] != red[0]
    assert blue.endswith("'s patrol")


@pytest.mark.parametrize(("game", "label"), [(fubar_battle, "Charge red"), (tactics_battle, "Assault red")])
def test_a_charge_that_cannot_arrive_is_barred(game, label):
    def charge(terrain):
        battle = game.Battle(squad("blue", 20, 10, 3), squad("red", 20, 14, 3), *terrain)
        return battle, next(each for each in battle.activate("blue").ask.options if each.label == label)

    assert not charge([])[1].barred
    battle, option = charge([piece("block", box(0, 11.5, 48, 12.5), height=9, impassable=True)])
    with pytest.raises(InputError, match="No route gets it into contact"):
        battle.game.answer(option.key)


@pytest.mark.parametrize(("level", "main"), [("veteran", "Aim and fire at red"), ("green", "Aim and go On Guard")])
def test_fubars_main_button_passes_over_a_shot_that_needs_more_than_a_six(level, main):
    wood = piece("area", box(15, 18, 30, 24), id="wood")
    blue = fubar_battle.squad("blue", 20, 5, 3, level=level)
    battle = fubar_battle.Battle(blue, squad("red", 20, 19, 3), wood, units={"red": {"hiding": True}})
    assert "Aim and fire at red" in battle.activate("blue").labels
    assert [each.label for each in battle.ask.options if each.rank == "main"] == [main]


@pytest.mark.parametrize(("text", "missed"), [("A 2 fails.", []), ("Vex is Stunned.", [("shrug", (2,))])])
def test_the_check_of_reports_finds_a_roll_that_is_not_told(text, missed):
    entry = Entry(cause="begin", facts=(Rolled(key="shrug", sides=6, dice=(2,)), Note(text=text)))
    assert list(unreported_rolls([entry])) == missed


def test_an_item_is_named_without_a_capital_within_a_sentence():
    battle = tactics_battle.Battle(squad("blue", 10, 8, 1)).submit("item").tap(10, 9).act("blue", "done")
    assert "picks up the item." in battle.story


def test_the_cross_of_a_figure_to_take_off_has_neither_sides_colour():
    (cross,) = draw_marks([Ghost(figure="gone", at=(5, 5), role="leaving")], field_of())
    assert cross.shapes[0].stroke == "warning"
