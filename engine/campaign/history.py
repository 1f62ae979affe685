"""Searches a campaign's log, for a form that reverses an earlier change."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.campaign.state import PLACEHOLDER_TABLE
from engine.play.forms import FormContext
from engine.play.log import Entry
from engine.play.state import State


@dataclass(frozen=True)
class CampaignFormContext(FormContext):
    log: Sequence[Entry] = ()


def when_last_set(context: FormContext, record: str, field: str) -> tuple[State, State] | None:
    """Find the states just before and after that field of the record last went from empty to having a value."""

    def is_set(state: State) -> bool:
        return bool((state.values.get(record) or {}).get(field))

    log = context.log if isinstance(context, CampaignFormContext) else ()
    found, state = None, State(PLACEHOLDER_TABLE)
    for fact in (fact for entry in log for fact in entry.facts):
        before, state = state, state.after([fact])
        if is_set(state) and not is_set(before):
            found = before, state
    return found
