"""The news that is made of a log's facts."""

from engine.play.facts import Note, Remove, Rolled, Strike
from engine.play.log import Entry
from engine.play.state import State
from server.battle.news import latest_news
from tests.support.five_parsecs_battle import RULES, Battle
from tests.support.tables import crew, foe, table_of

STATE = State(table_of(crew("vex", 5, 5), foe("thug", 5, 15), foe("brute", 9, 15)))


def news_of(*facts, prompt=""):
    return latest_news([Entry(cause="answer", facts=facts)], 1, STATE, prompt)


def roll(key, *dice, needs=None, figure="vex"):
    return Rolled(key=key, figure=figure, sides=6, needs=needs, dice=dice)


def shot(text, hits):
    return Note(text=text, strikes=(Strike(by="vex", at="thug", hits=hits),))


def test_a_volley_is_one_item_with_its_dice_and_a_casualty_has_its_own_side():
    declared, volley, damage, casualty = news_of(
        roll("fire", 2, 5, 6, needs=5),
        Note(text="Vex fires."),
        shot("A miss.", 0),
        shot("A hit.", 1),
        shot("Another.", 1),
        roll("damage", 4, needs=3),
        Note(text="Damage: 4."),
        Remove(figure="thug", is_a_casualty=True, text="Thug is a casualty."),
    )
    assert (declared.kind, declared.throws) == ("line", ())
    assert (volley.kind, volley.headline, volley.target, volley.side) == ("hit", "2 shots hit", "thug", "player")
    assert [(each.purpose, each.dice, each.needs) for each in volley.throws] == [("To hit", (2, 5, 6), 5)]
    assert (damage.kind, damage.text, damage.throws[0].dice) == ("roll", "Damage: 4.", (4,))
    assert (casualty.kind, casualty.side, casualty.figures) == ("casualty", "enemy", ("thug",))


def test_a_squads_losses_are_counted_under_the_line_that_tells_of_them():
    removals = (Remove(figure=each, is_a_casualty=True) for each in ("thug", "brute"))
    (item,) = news_of(Note(text="Red is wiped out."), *removals)
    assert (item.headline, item.text) == ("2 casualties", "Red is wiped out.")


def test_a_roll_where_low_is_good_has_no_number_to_reach():
    (item,) = news_of(roll("morale", 1, 6), Note(text="It holds."))
    assert (item.kind, item.text, item.throws[0].needs) == ("morale", "It holds.", None)


def test_plans_tie_breaks_and_the_prompts_own_words_are_left_out():
    facts = roll("target", 3, figure=None), Note(text="It will move.", is_a_plan=True), Note(text="Quick: Vex.")
    assert news_of(*facts, prompt="Quick: Vex.") == ()


def test_an_attack_that_the_players_resolved_is_not_called_a_miss():
    assert [item.kind for item in news_of(shot("Vex fires.", None))] == ["line"]


def test_a_crews_morale_dice_go_with_their_result_and_have_its_side():
    battle = Battle(crew("vex", 5, 2, gear=["communicator"]), crew("cy", 9, 2), crew("di", 13, 2), foe("thug", 5, 35))
    for each in "cy", "di":
        battle.game.edit(list(RULES.as_casualty(battle.game.state, battle[each].figure)))
    game = battle.play("End the phase", [2]).game
    (morale,) = (
        each for each in latest_news(reversed(game.log), game.version, game.state, "") if each.kind == "morale"
    )
    assert (morale.text, morale.side) == ("Your crew rolls 2 for morale: 1 of 2 failures.", "player")
    assert morale.throws[0].dice == (2,)


def test_each_item_names_its_entry_of_the_log():
    log = [Entry(cause="answer", facts=(shot("A hit.", 1),)), Entry(cause="begin", facts=(Note(text="Round 2."),))]
    assert [(item.entry, item.kind) for item in latest_news(reversed(log), 9, STATE, "")] == [(7, "hit"), (8, "line")]
