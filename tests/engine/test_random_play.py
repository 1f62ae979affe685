"""No sequence of taps, edits and undos breaks a game, and it resumes anywhere."""

from contextlib import suppress
from random import Random
from typing import get_args

import pytest
from pydantic import ValidationError

from engine.campaign.state import PLACEHOLDER_TABLE
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.figures import items as five_parsecs_items
from engine.five_parsecs.figures.profile import GEAR
from engine.five_parsecs.options import Options as FiveParsecsOptions
from engine.fubar.armies.catalogue import READY_MADE
from engine.fubar.options import Options as FubarOptions
from engine.fubar.troops.skills import SKILLS
from engine.play.facts import Set
from engine.play.forms import FormContext
from engine.play.game import Game
from engine.rulesets import RULE_SETS
from engine.table.layouts import generated_table
from engine.table.records import InputError
from engine.table.resting import with_elevations
from engine.tactics.armies.kinds import FORCES, SPECIES
from engine.tactics.options import Options as TacticsOptions
from engine.tactics.progress import Progress
from engine.tactics.scenarios.goals import GOAL_RULES
from engine.tactics.scenarios.scenario import KINDS, Peril
from engine.tactics.support.calling import OPTIONS
from tests.support import five_parsecs_campaign, tactics_campaign
from tests.support.random_play import BattlePlayer, CampaignPlayer
from tests.support.reports import unreported_rolls
from tests.support.tables import random_table


def any_switches(options, rng):
    return {name: rng.random() < 0.35 for name, value in options if isinstance(value, bool)}


def five_parsecs_battle(rules, seed, rng):
    """Set up tough figures that each carry a dozen items."""
    table = random_table(seed, pieces=6, figures=6, size=18)
    for figure in table.figures:
        kit = {"gear": rng.sample(GEAR.names, 12), "species": rng.choice(five_parsecs_items.SPECIES.names)}
        table = table.including(figure.model_copy(update=kit | {"toughness": 6, "reactions": 3}))
    options = any_switches(FiveParsecsOptions(), rng) | {
        "opponent": ["solo", "two players", "two crews", "solo"][seed % 4],
        "player_dice": "my own dice",
        "referee": False,
    }
    game = Game(rules.next_step, with_elevations(table).model_copy(update={"options": options}), seed)
    game.answer("start")
    return BattlePlayer(rules, game, seed, rng, [lambda figure: [Set(figure=figure, values={"stun": 1})]])


def tactics_battle(rules, seed, rng):
    """Set up a scenario with several objectives, perils and kinds of support."""
    options = any_switches(TacticsOptions(), rng) | {
        "opponent": ["solo", "both sides", "solo"][seed % 3],
        "player_dice": "my own dice",
        "minutes": 99,
    }
    start = generated_table(seed, size=(24, 24)).model_copy(update={"options": options})
    game = Game(rules.next_step, start, seed, narrator=rules)
    scenario = {
        "name": "Mine",
        "kind": rng.choice(KINDS),
        "rounds": 30,
        "goals": rng.sample(list(GOAL_RULES), 4),
        "support": rng.sample(list(OPTIONS), 5),
        "enemy_support": rng.sample(list(OPTIONS), 5),
        "perils": rng.sample(get_args(Peril), 4),
        "visibility": rng.choice(["normal", "normal", "dawn"]),
        "reserves": rng.choice(["allowed", "a third, after 10 minutes"]),
        "charges": 5,
    }
    forces = {
        "scenario": "Mine",
        "yours": rng.choice(FORCES.names),
        "theirs": rng.choice([*FORCES.names, *["arriving in play: strong"] * 3]),
        "species": rng.choice(SPECIES.names),
        "enemy_species": rng.choice(SPECIES.names),
    }
    if scenario["kind"] == "Skirmish":
        forces |= {"yours": "Commandos", "theirs": "rolled for"}
    library = rules.forms["scenarios"].submit(FormContext(game.state, {}), scenario).library
    game.edit(rules.forms["forces"].submit(FormContext(game.state, library), forces).facts, interrupts=True)
    edits = [
        lambda _: [Progress.set(stops_at_dice=True)],
        lambda _: [Progress.set(is_trying_luck=True, advantages={"Battle Luck": 1})],
    ]
    return BattlePlayer(rules, game, seed, rng, edits)


def fubar_battle(rules, seed, rng):
    """Set up two or three small armies, with four skills to each unit."""
    options = any_switches(FubarOptions(), rng) | {
        "opponent": ["solo", "both sides"][seed % 2],
        "player_dice": rng.choice(["my own dice", "rolled for me", "rolled for me"]),
        "hits": rng.choice(["ask me", "suppress first"]),
        "rerolls": rng.choice(["failed tests", "failed tests", "every roll"]),
        "turns": 50,
    }
    start = generated_table(seed, size=(24, 24)).model_copy(update={"options": options})
    game = Game(rules.next_step, start, seed, narrator=rules)
    small = [key for key in READY_MADE if "Platoon" not in key]
    colours = ("blue", "red", "gold") if rng.random() < 0.2 else ("blue", "red")
    forces = {colour: rng.choice(small) for colour in colours}
    game.edit(rules.forms["forces"].submit(FormContext(game.state, {}), forces).facts, interrupts=True)
    while game.ask.key == "deploy":
        game.answer(rng.choice(game.ask.options).key)
    figures = game.state.table.figures
    skills = {each.unit: rng.sample(list(SKILLS)[:17], 4) for each in figures}
    game.edit([Set(figure=each.id, values={"skills": skills[each.unit]}) for each in figures], interrupts=True)
    return BattlePlayer(rules, game, seed, rng)


BATTLES = {"five-parsecs": five_parsecs_battle, "tactics": tactics_battle, "fubar": fubar_battle}


@pytest.mark.parametrize("game", RULE_SETS)
@pytest.mark.slow
def test_a_battle(game, battle_seed):
    # Five Parsecs has so few figures that it plays six battles in the time that the others take over one.
    count = 6 if game == "five-parsecs" else 1
    for seed in range(count * battle_seed, count * (battle_seed + 1)):
        BATTLES[game](RULE_SETS[game], seed, Random(seed)).play(steps=120)


@pytest.mark.parametrize("game", RULE_SETS)
@pytest.mark.slow
def test_every_roll_is_reported(game):
    player = BATTLES[game](RULE_SETS[game], 0, Random(0))
    for _ in range(60):
        player.take_a_step()
    assert player.game.state.rolls
    assert list(unreported_rolls(player.game.log)) == []


class CrewPlayer(CampaignPlayer):
    """Also fills in the crew's forms at random."""

    edit_share = 0.18
    collections = {"character": "characters", "item": "things", "enemy": "enemies", "patron": "patrons"}

    def any_edit(self):
        state, rng = self.game.state, self.rng
        name = rng.choice([*self.rules.forms, *self.collections, *self.collections])
        subjects = getattr(CrewCampaign.of(state), self.collections[name]) if name in self.collections else ()
        handler, context = self.rules.forms[name], FormContext(state, {}, rng.choice([None, *subjects]))
        with suppress(InputError, ValidationError):
            form = handler.form(context)
            if form.can_delete and rng.random() < 0.3:
                return handler.delete(context).facts
            values = {each.field: self.any_value(each) for each in form.controls if rng.random() < 0.3}
            return handler.submit(context, values).facts
        return []

    def any_value(self, control):
        rng = self.rng
        if control.choices:
            picks = rng.sample(control.choices, rng.randint(0, min(len(control.choices), 2)))
            return picks if isinstance(control.value, list | tuple) else rng.choice(control.choices)
        kinds = {bool: rng.random() < 0.5, str: rng.choice(["", "Ash", "<b>", "fuel, rifle"])}
        return kinds.get(type(control.value), rng.choice([0, 1, 2, 7, 40]))

    def check(self):
        assert CrewCampaign.of(self.game.state).credits >= 0


def test_a_five_parsecs_campaign(seed):
    rules = five_parsecs_campaign.RULES
    game = Game(rules.next_step, PLACEHOLDER_TABLE, seed)
    if seed % 2:
        game.edit([Set(table=True, values={"options": {"player_dice": "my own dice"}})])
    game.edit(rules.forms["founding"].submit(FormContext(game.state, {}), {"odd_balls": ["rolled for"] * 2}).facts)
    CrewPlayer(rules, game, seed, Random(seed)).play(steps=200)
    assert rules.printout(FormContext(game.state, {})).sections


def test_a_tactics_campaign(battle_seed):
    rules, rng = tactics_campaign.RULES, Random(battle_seed)
    game = Game(rules.next_step, PLACEHOLDER_TABLE, battle_seed)
    terms = {"cohesion": 2, "story_pace": 1, "assaults": True, "army": rng.choice(FORCES.names)}
    game.edit(rules.forms["founding"].submit(FormContext(game.state, {}), terms).facts)
    CampaignPlayer(rules, game, battle_seed, rng).play(steps=250)
    assert list(rules.audit(game.log)) == []
