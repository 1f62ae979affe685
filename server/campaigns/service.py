"""Opens and saves the campaigns of a running server."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import RLock
from typing import NamedTuple

from engine.campaign.history import CampaignFormContext
from engine.campaign.identities import identities
from engine.campaign.rules import Panel
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import CAMPAIGNS, campaign_rules
from engine.play.conversion import ConvertedCharacter
from engine.play.forms import FormContext
from engine.play.game import Game
from engine.play.log import Entry
from engine.play.profiles import crew_of
from engine.play.state import State
from engine.rulesets import RULE_SETS
from engine.table.records import InputError
from server.battle.preferences import GamePreferences
from server.battle.recorder import entries_in_common
from server.battle.session import StaleError
from server.collection.kit_store import KitStore
from server.storage.campaigns import Listing, SavedCampaign
from server.storage.database import DAMAGED, DamagedError
from server.storage.portraits import campaign_owner
from server.storage.rule_checks import REJECTED
from server.storage.store import Store

MAX_TRANSFER_SOURCES = 10


class DueBattle(NamedTuple):
    id: int
    at_set_up: State
    """The campaign as it was when the battle was set up."""


class Campaign:
    def __init__(self, store: Store, saved: SavedCampaign) -> None:
        self.id, self.rules, self.saved, self._store = saved.id, campaign_rules(saved.rules), saved, store
        self.game = Game(self.rules.next_step, PLACEHOLDER_TABLE, saved.seed, saved.history, saved.head)
        self._new_battles: dict[int, int] = {}

    @property
    def battles(self) -> dict[int, int]:
        """The campaign's battles, by the entry that set each one up. Those that were undone are left out."""
        linked = self._store.campaigns.battles(self.id)
        return {moment: each for moment, each in linked.items() if moment < self.game.version}

    @property
    def battle_due(self) -> DueBattle | None:
        """The battle that was set up last, unless the campaign has since had a result or gone on without one."""
        if not (battles := self.battles):
            return None
        moment = max(battles)
        since = self.game.states[moment:]
        return DueBattle(battles[moment], since[0]) if all(map(self.rules.step_list.awaits_a_result, since)) else None

    def link(self, moment: int, battle: int) -> None:
        self._new_battles[moment] = battle

    def save(self) -> None:
        game, saved = self.game, self.saved
        history = game.history
        first = entries_in_common(saved.history, history)

        def write(_: object) -> str:
            self._reassign_portraits()
            heading = self.rules.heading(game.state)
            return self._store.campaigns.write(
                self.id, first, history[first:], game.version, heading, self._new_battles
            )

        if game.version != saved.head or max(len(saved.history), len(history)) > first:
            revision = self._store.database.change(write)
            self.saved, self._new_battles = replace(saved, history=history, head=game.version, revision=revision), {}

    def _reassign_portraits(self) -> None:
        """Keep each portrait with its own character or unit, through the changes since the last save."""
        portraits, owner = self._store.portraits, campaign_owner(self.id)
        if subjects := portraits.subjects(owner):
            before = identities(self.rules, self.saved.history[: self.saved.head], subjects)
            portraits.follow(owner, before, identities(self.rules, self.game.log, subjects))


def _title(campaign: Listing, among: Sequence[Listing]) -> str:
    """Give its name, and if others share that, its number among them in order of founding and its turn."""
    name = campaign.heading.name
    namesakes = sorted(each.id for each in among if each.heading.name == name)
    if len(namesakes) == 1:
        return name
    return f"{name} (no. {namesakes.index(campaign.id) + 1}, turn {campaign.heading.turn})"


class CampaignService:
    """Opens one campaign at a time. Its lock is taken before the set-up's and the battle's."""

    def __init__(self, store: Store, kits: KitStore) -> None:
        self.store, self._kits = store, kits
        self._lock = RLock()
        self._open: Campaign | None = None

    @contextmanager
    def opened(self, campaign: int, revision: str | None = None) -> Iterator[Campaign]:
        """Yield a campaign, and save the changes made to its game. After a failure they are discarded."""
        with self._lock:
            stored = self.store.campaigns.revision(campaign)
            if revision not in (None, stored):
                raise StaleError("the campaign changed just then; have another look")
            if not (self._open and self._open.id == campaign and self._open.saved.revision == stored):
                self._open = self._load(campaign)
            current, log = self._open, self._open.game.log[-1]
            try:
                current.save()
                yield current
                current.save()
            except Exception as problem:
                is_untouched = isinstance(problem, InputError) and not current.game.is_broken
                self._open = current if is_untouched and current.game.log[-1] is log else None
                raise

    def context(self, rules: str, state: State, subject: str | None = None, log: Sequence[Entry] = ()) -> FormContext:
        crew = crew_of(self._kits.kit.named_figures, RULE_SETS[rules])
        return CampaignFormContext(
            state,
            GamePreferences(self.store.settings, rules).library,
            subject,
            crew=crew,
            visitors=partial(self._transferable_characters, rules),
            log=log,
        )

    def _load(self, campaign: int) -> Campaign:
        """Open a stored campaign. A value that the rules reject is damage, which the next start repairs."""
        saved = self.store.campaigns.get(campaign)
        try:
            return Campaign(self.store, saved)
        except REJECTED:
            if saved.rules not in CAMPAIGNS:
                raise
            raise DamagedError(f"{self.store.path}: {DAMAGED}") from None

    def _transferable_characters(self, rules: str) -> Iterator[ConvertedCharacter]:
        """Yield the characters that can be transferred from the latest campaigns of the other games."""
        others = [each for each in self.store.campaigns.listings() if each.rules != rules and not each.is_binned]
        for listing in others[:MAX_TRANSFER_SOURCES]:
            saved, title = self.store.campaigns.get(listing.id), _title(listing, others)
            facts = (fact for entry in saved.history[: saved.head] for fact in entry.facts)
            for each in campaign_rules(saved.rules).export_characters(State(PLACEHOLDER_TABLE).after(facts)):
                yield each.model_copy(update={"campaign": title})

    def form_context_of(self, campaign: Campaign, subject: str | None = None) -> FormContext:
        return self.context(campaign.saved.rules, campaign.game.state, subject, campaign.game.log)

    def panels_of(self, campaign: Campaign) -> tuple[Panel, ...]:
        return tuple(campaign.rules.panels(self.form_context_of(campaign)))
