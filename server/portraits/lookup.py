"""Finds the portrait of a figure or a character: the character's own, or else that of its miniature."""

from collections.abc import Iterable

from engine.campaign.rules import Panel, Tile
from engine.campaigns import CAMPAIGNS
from engine.play.state import State
from engine.table.records import Frozen
from server.storage.portraits import campaign_owner
from server.storage.store import Store


class CharacterPortrait(Frozen):
    digest: str
    is_own: bool
    """Whether it is the character's, and not its miniature's."""


def characters_in(panels: Iterable[Panel]) -> dict[str, Tile]:
    return {tile.subject: tile for panel in panels for tile in panel.tiles if tile.subject and tile.takes_a_portrait}


class Portraits:
    def __init__(self, store: Store, source: str) -> None:
        self._store, self._source = store, source

    def of_miniatures(self) -> dict[str, str]:
        return self._store.portraits.digests(self._source)

    def of_characters(self, campaign: int, panels: Iterable[Panel]) -> dict[str, CharacterPortrait]:
        own, miniatures = self._store.portraits.digests(campaign_owner(campaign)), self.of_miniatures()
        return {
            subject: CharacterPortrait(digest=digest, is_own=subject in own)
            for subject, tile in characters_in(panels).items()
            if (digest := own.get(subject) or miniatures.get(tile.miniature or ""))
        }

    def jpegs_of_characters(self, campaign: int, panels: Iterable[Panel]) -> dict[str, bytes]:
        portraits = self.of_characters(campaign, panels).items()
        return {subject: jpeg for subject, each in portraits if (jpeg := self._store.portraits.jpeg(each.digest))}

    def of_figures(self, battle: int, rules: str, public: State) -> dict[str, str]:
        """Return the digests for the figures on the table and off it. The state must hold no secrets."""
        campaign, miniatures = self._store.campaigns.owner_of(battle), self.of_miniatures()
        own = self._store.portraits.digests(campaign_owner(campaign)) if campaign and rules in CAMPAIGNS else {}
        digests = {}
        for figure in (*public.table.figures, *public.removed):
            character = CAMPAIGNS[rules].subject_of(figure, public.table) if own else None
            if digest := own.get(character or "") or miniatures.get(figure.miniature or ""):
                digests[figure.id] = digest
        return digests
