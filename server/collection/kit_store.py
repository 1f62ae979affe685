"""The stored kit: every miniature, terrain piece and tag that the player owns."""

from server.collection.strips import with_tags_uncovered
from server.storage.settings import SettingsStore
from vision.kit import Kit


class KitStore:
    def __init__(self, settings: SettingsStore, owner: str, original: Kit) -> None:
        """Load the stored kit, or use `original` if nothing has been changed on the tablet."""
        self._settings, self._owner, self._original = settings, owner, original
        self.load()

    def load(self) -> None:
        """Read the kit, and move clear any tag that a base covers, as the first release could store those."""
        self.kit = self._settings.record(self._owner, "kit", self._original)
        if (kit := with_tags_uncovered(self.kit, self._original)).as_json() != self.kit.as_json():
            self.keep(kit)

    def keep(self, kit: Kit) -> None:
        self._settings.keep(self._owner, "kit", kit.as_json())
        self.kit = kit
