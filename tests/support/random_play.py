"""Random play of any game's battle or campaign: taps, moves, edits and undos."""

from functools import partial

from engine.campaign.asks import Fight
from engine.play.asks import ARRIVED, Attempt, Moving, Rolling, Spot
from engine.play.audit import replays_to
from engine.play.facts import Move, Remove, Set
from engine.play.forms import FormContext
from engine.play.game import RULES_CHANGED, Game
from engine.table.pieces import Figure, Unit

ENDS_THE_BATTLE = "Leave the field"


class RandomPlayer:
    """Plays at random. A subclass says what may be edited, what is looked at and what must always hold."""

    undo_share, edit_share, resume_share = 0.02, 0.05, 0.02

    def __init__(self, rules, game, seed, rng):
        self.rules, self.game, self.seed, self.rng = rules, game, seed, rng

    def play(self, steps):
        """Play on from the set-up. The game must move on, resume wherever it is, and replay from its log."""
        game, rng, set_up = self.game, self.rng, self.game.version
        for _ in range(steps):
            chance = rng.random()
            if chance < self.undo_share:
                game.go_to(max(game.version - rng.randint(1, 5), set_up))
            elif chance < self.undo_share + self.edit_share:
                game.edit(list(self.any_edit()))
            else:
                self.take_a_step()
            self.check()
            if rng.random() < self.resume_share:
                self.resume_and_look()
        self.resume_and_look()
        assert any(entry.answer for entry in game.log[set_up:])
        assert RULES_CHANGED not in [fact.text for entry in game.log for fact in entry.facts]
        assert replays_to(game.states[0].table, game.log, game.state)

    def resume_and_look(self):
        game = self.game
        resumed = Game(self.rules.next_step, game.states[0].table, self.seed, game.history, game.version)
        assert (resumed.ask, resumed.state) == (game.ask, game.state)
        self.look()

    def take_a_step(self):
        if answers := self.weighted_answers():
            self.game.answer(self.rng.choices(*zip(*answers, strict=True))[0])

    def weighted_answers(self):
        """List answers to the current ask, each with how often it is to be chosen."""
        ask, table, rng = self.game.ask, self.game.shown.table, self.rng
        options = (each for each in ask.options if not (each.form or each.barred) and each.key != ENDS_THE_BATTLE)
        answers = [(each.key, 4 if each.rank == "main" else 1) for each in options]
        if isinstance(ask, Rolling):
            answers.append(("roll", 3))
        if isinstance(ask, Attempt) and ask.outcomes:
            answers.append((rng.choice(ask.outcomes).key, 1))
        if isinstance(ask, Spot):
            answers.append(({"point": [rng.uniform(-1, side + 1) for side in table.size]}, 3))
        if isinstance(ask, Moving) and ask.movers:
            figure = table.figure(rng.choice(ask.movers))
            at = [
                min(max(along + rng.uniform(-5, 5), 0), side) for along, side in zip(figure.at, table.size, strict=True)
            ]
            answers.append(({"figure": figure.id, "at": [*at, 0], "heading": rng.choice([None, 30])}, 2))
        if isinstance(ask, Moving) and len(ask.ghosts) > 1:
            answers.append((ARRIVED, 4))
        elif isinstance(ask, Moving) and ask.ghosts and ask.ghosts[0].figure in ask.movers:
            answers.append((ask.ghosts[0].model_dump(mode="json"), 4))
        return answers

    def any_edit(self):
        return []

    def look(self):
        raise NotImplementedError

    def check(self):
        pass


class BattlePlayer(RandomPlayer):
    """`edits` are the game's own, each a function from a figure's id to facts."""

    def __init__(self, rules, game, seed, rng, edits=()):
        super().__init__(rules, game, seed, rng)
        self.edits = edits

    def play(self, steps):
        """Play on, and check that the rules set only fields that the game's models have."""
        super().play(steps)
        sets = [fact for entry in self.game.log for fact in entry.facts if isinstance(fact, Set)]
        written = {field for fact in sets if fact.figure or fact.unit for field in fact.values}
        assert written - {*self.rules.fields, *Figure.model_fields, *Unit.model_fields} == set()

    def any_edit(self):
        state = self.game.state
        if not state.table.figures:
            return []
        figure, middle = self.rng.choice(state.table.figures), (*(side / 2 for side in state.table.size), 0)
        return self.rng.choice(
            [
                [Remove(figure=figure.id)],
                self.rules.as_casualty(state, figure),
                [Move(figure=figure.id, path=(middle,), kind="adjustment")],
                *(edit(figure.id) for edit in self.edits),
            ]
        )

    def look(self):
        rules, table = self.rules, self.game.shown.table
        list(self.game.ask.backdrop())
        if self.game.ask.look:
            self.game.ask.look().sightlines[-1].eye_view()
        if table.figures:
            figure = self.rng.choice(table.figures).id
            looks = [
                partial(rules.inspect, table, figure, None),
                partial(rules.what_if, table, figure, (12, 12, 0)),
                partial(rules.threats, table),
                partial(rules.preview, table),
            ]
            list(self.rng.choice(looks)())


class CampaignPlayer(RandomPlayer):
    """Enters a made-up result for each battle."""

    def take_a_step(self):
        if isinstance(self.game.ask, Fight):
            result = self.rules.random_result(self.game.state, self.rng)
            self.game.edit(self.rules.forms["result"].submit(FormContext(self.game.state, {}), result).facts)
        else:
            super().take_a_step()

    def look(self):
        context = FormContext(self.game.state, {})
        assert list(self.rules.panels(context))
        assert self.rules.printout(context).title
