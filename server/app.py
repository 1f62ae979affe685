"""The root of the running server, which builds each service and hands it what it needs."""

from pathlib import Path
from threading import RLock

from engine.table.records import InputError
from server.appliance.maintenance import Maintenance
from server.auth.devices import DeviceRegistry
from server.battle.plan_cache import PlanCache
from server.battle.publisher import Publisher
from server.battle.session import BattleSession
from server.battle.setup import Setup
from server.battle.thinker import Thinker
from server.camera.photographer import Photographer
from server.camera.service import CameraService
from server.camera.state import CameraState
from server.campaigns.service import CampaignService
from server.collection.kit_store import KitStore
from server.collection.service import CollectionService
from server.library.jobs import Jobs
from server.library.library import Library
from server.portraits.lookup import Portraits
from server.storage.database import DamagedError, Database
from server.storage.settings import SettingsStore
from server.storage.setup_settings import OWN_COLLECTION, SetupSettings
from server.storage.store import Store
from server.storage.uploads import Uploads


class App:
    def __init__(
        self,
        setup: Setup,
        store: Store,
        source: str | None = None,
        shutdown_file: Path | None = None,
        *,
        thinks_in_background: bool = False,
    ) -> None:
        """Without `thinks_in_background`, the AI thinks as part of the change that calls for its order."""
        self.store, self.shutdown_file = store, shutdown_file
        self.setup_lock = RLock()
        """Held to change the collection or the camera. It is taken before the battle's lock, and never after."""
        self.settings = SetupSettings(store.settings, setup.source)
        self._kits = KitStore(store.settings, setup.source, setup.kit)
        self.portraits = Portraits(store, setup.source)
        self.photographer = Photographer(store.photos)
        camera_state, plans = CameraState(), PlanCache(in_background=thinks_in_background)
        self.session = BattleSession(setup, store, self._kits, camera_state, self.photographer, plans, self.portraits)
        self.publisher, self.thinker = Publisher(self.session), Thinker(self.session, plans)
        if thinks_in_background:
            self.thinker.start()
        self.camera = CameraService(self.settings, self._kits, self.session, camera_state, source)
        self.collection = CollectionService(self._kits, self.settings, self.session, self.camera)
        self.campaigns = CampaignService(store, self._kits)
        self.library = Library(store, self.session, self.settings)
        self.maintenance = Maintenance(self.session, store)
        self.devices = DeviceRegistry(store.folder)
        self.uploads, self.jobs = Uploads(store.scratch), Jobs(store.scratch)

    @property
    def is_set_up(self) -> bool:
        is_described = self.settings.owner != OWN_COLLECTION or "table" in self.camera.rig.done
        return self.publisher.latest.has_begun or (self.camera.source is not None and is_described)

    def start(self) -> None:
        """Start the background threads."""
        self.maintenance.start()
        self.photographer.start()
        self.camera.start()

    def close(self) -> None:
        self.jobs.close()
        self.camera.stop()
        self.maintenance.stop()
        self.session.close()

    def check_restorable(self, database: Database) -> None:
        """Raise an InputError if the set-up or the collection in that database cannot be read."""
        settings = SetupSettings(SettingsStore(database), self.settings.owner)
        try:
            settings.record("rig", self.camera.rig)
            settings.record("kit", self.collection.kit)
        except DamagedError:
            raise InputError("its set-up or collection is damaged") from None

    def restore(self, database: Database) -> str | None:
        """Replace everything with what that database holds. Return the reason, if its camera cannot be opened."""
        known = self.camera.detach()
        with self.session.changing():
            self.store.database.replace_with(database)
            self._kits.load()
            self.session.load()
        self.settings.edition += 1
        return self.camera.reload(known)
