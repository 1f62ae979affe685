"""Any game's campaign, played from a script. Numbers are dice, and words are the start of a button."""

from engine.campaign.history import CampaignFormContext
from engine.campaign.state import PLACEHOLDER_TABLE, logging_changes
from engine.play.asks import Choose, Option, Rolling
from engine.play.game import Game


class ScriptedCampaign:
    """A game gives its `rules`, the `model` of its books, and the `records` that have names."""

    miniatures = ()
    visitors = tuple

    def __init__(self, campaign, procedure=None):
        """The campaign from the step that its books are at, or else just the one procedure."""

        def next_step(now):
            return logging_changes(self.model, once, now) if procedure and now().values else self.rules.next_step(now)

        def once(campaign):
            yield from procedure(campaign)
            yield from Choose(key="done", prompt="Done.", options=(Option(key="done", label="Done"),))

        self.game = Game(next_step, PLACEHOLDER_TABLE, 0)
        self.game.edit(list(campaign.facts_since(self.game.state)), interrupts=True)

    def __call__(self, *script):
        """A button on a tile or chip is written with its name: `Ash: Train`."""
        left = list(script)
        while left:
            if isinstance(self.ask, Rolling):
                dice, left = left[: self.ask.count], left[self.ask.count :]
                self.game.answer(dice)
            else:
                wanted = left.pop(0)
                keys = [key for label, key in self.buttons.items() if label.startswith(str(wanted))]
                assert keys, f"{self.ask.prompt} There is no {wanted!r} in {list(self.buttons)}"
                self.game.answer(keys[0])
        return self

    def submit(self, form, subject=None, **values):
        self.game.edit(self.rules.forms[form].submit(self.context(subject), values).facts)
        return self

    def delete(self, form, subject):
        self.game.edit(self.rules.forms[form].delete(self.context(subject)).facts)
        return self

    def context(self, subject=None):
        ids = {record.name: key for key, record in reversed(self.records().items())}
        return CampaignFormContext(
            self.game.state,
            {},
            subject and ids[subject],
            crew=self.miniatures,
            visitors=self.visitors,
            log=self.game.log,
        )

    def __getitem__(self, name):
        return next(each for each in self.records().values() if each.name == name)

    @property
    def buttons(self):
        names, buttons = {key: record.name for key, record in self.records().items()}, {}
        for option in (each for each in self.ask.options if not each.barred):
            owner = names.get(option.figure, option.figure)
            buttons.setdefault(f"{owner}: {option.label}" if owner else option.label, option.key)
        return buttons

    @property
    def campaign(self):
        return self.model.of(self.game.state)

    @property
    def ask(self):
        return self.game.ask

    @property
    def story(self):
        return " ".join(fact.text for entry in self.game.log for fact in entry.facts if fact.text)
