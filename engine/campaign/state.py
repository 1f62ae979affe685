"""A campaign's state as models. The rules change it in place, and the changes are logged as facts.

A record is stored under its own key, as `crew/character-3`, and only where it differs from the defaults. So a fact
holds just the records that changed, and the defaults are part of the format.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from engine.play.asks import Ask, Procedure, Roll, Steps
from engine.play.facts import Fact, Note, Set
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.settings import Settings
from engine.play.state import State
from engine.table.pieces import Table
from engine.table.records import Name

PLACEHOLDER_TABLE = Table(size=(36, 36))
"""The placeholder table of a campaign's game, which only carries its options."""
MAX_TEXT = 10_000
"""The most characters that a free-text field can hold."""


class CampaignModel(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Record(CampaignModel):
    id: str = ""


class CampaignState(CampaignModel):
    name: Name = form_field("A new campaign", "Name")
    turn: int = 0
    fights: int = 0
    """The number of battles so far, in a game that can have several in a turn."""
    ended: str | None = None
    """The reason why the campaign ended, or None while it goes on."""
    serial: int = 0
    makes_up_names: bool = False
    """Whether the rules give what is new a made-up name, and not its kind or a number.

    It is set when a step ends, so that a step that an earlier version left half played runs again as it was logged.
    """
    settings: dict[str, Any] = Field({}, exclude=True)

    @classmethod
    def of(cls, state: State) -> Self:
        fields: dict[str, Any] = {"settings": state.table.options}
        for key, value in state.values.items():
            collection, _, record = key.partition("/")
            if value is not None:
                (fields.setdefault(collection, {}) if record else fields)[record or collection] = value
        return cls.model_validate(fields)

    def new_id(self, kind: str) -> str:
        self.serial += 1
        return f"{kind}-{self.serial}"

    def adopt_options(self, before: Settings, after: Settings) -> None:
        """Take on the options that were changed during a battle, and leave the rest as they are."""
        old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
        self.settings = self.settings | {name: value for name, value in new.items() if value != old[name]}

    def facts_since(self, state: State, text: str = "") -> Iterator[Fact]:
        if self.settings != state.table.options:
            yield Set(table=True, values={"options": self.settings})
        stored, values = state.values, self._as_stored()
        changes = {key: value for key, value in (dict.fromkeys(stored) | values).items() if value != stored.get(key)}
        if changes or text:
            yield Set(values=changes, text=text) if changes else Note(text=text)

    def reload(self, state: State) -> None:
        """Update these models in place after an edit. A record that a procedure is holding stays the same object."""
        for field, fresh in self.of(state):
            if _holds_records(fresh):
                for key in fresh.keys() & (held := getattr(self, field)).keys():
                    vars(held[key]).update(vars(fresh[key]))
                    fresh[key] = held[key]
            setattr(self, field, fresh)

    def _as_stored(self) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for field, value in self.model_dump(mode="json", exclude_defaults=True).items():
            holds_records = _holds_records(getattr(self, field))
            values |= {f"{field}/{key}": record for key, record in value.items()} if holds_records else {field: value}
        return values


StateT = TypeVar("StateT", bound=CampaignState)


def logging_changes(model: type[StateT], procedure: Callable[[StateT], Procedure[None]], now: Now) -> Procedure[None]:
    """Run a procedure that changes a campaign in place, and yield its changes as facts.

    Each note becomes a fact that holds every change since the last one. Every roll counts as the player's.
    """
    campaign = model.of(now())
    steps = Steps(procedure(campaign))
    for step in steps:
        yield from campaign.facts_since(now(), "" if isinstance(step, Ask) else step.text)
        if isinstance(step, Ask):
            before = now()
            steps.reply = yield replace(step, side="player") if isinstance(step, Roll) else step
            if now().values is not before.values or now().table is not before.table:
                campaign.reload(now())
    campaign.makes_up_names = True
    yield from campaign.facts_since(now())


def _holds_records(value: object) -> bool:
    return isinstance(value, dict) and isinstance(next(iter(value.values()), None), Record)
