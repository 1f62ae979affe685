"""Changes the kit, and keeps the camera and the battle in step with it."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from calibration.optics import Optics
from engine.play.facts import Set
from engine.table.terrain import Terrain
from server.battle.session import BattleSession
from server.camera.rig import SIMULATED
from server.camera.service import CameraService
from server.collection.kit_store import KitStore
from server.storage.setup_settings import BARE_TABLE, SetupSettings
from vision.kit import Kit


class CollectionService:
    def __init__(self, kits: KitStore, settings: SetupSettings, session: BattleSession, camera: CameraService) -> None:
        self._kits, self._settings, self._session, self._camera = kits, settings, session, camera

    @property
    def kit(self) -> Kit:
        return self._kits.kit

    def change_kit(self, kit: Kit) -> None:
        """Store a kit whose table is as it was, and look for its pieces."""
        with self._session.changing():
            self._kits.keep(kit)
        self._settings.edition += 1
        if simulation := self._camera.state.simulation:
            simulation.set_kit(kit)
        self._camera.rescan()

    def change_table(self, kit: Kit, terrain: Sequence[Terrain]) -> None:
        """Store a kit with another table, and start a new battle on this terrain, as every place has changed."""
        session, camera = self._session, self._camera
        with self._simulating_afresh(), camera.between_frames():
            with session.acting():
                self._kits.keep(kit)
                camera.state.last_scan = None
                session.start_afresh(terrain)
                opening = session.game.state.table.terrain
                if missing := [piece for piece in terrain if all(piece.id != each.id for each in opening)]:
                    session.game.edit([Set.terrain((*opening, *missing), "")])
            self._settings.keep_picture(BARE_TABLE, None)
            camera.change_rig(tape_check=None)
            camera.rescan()

    @contextmanager
    def _simulating_afresh(self) -> Iterator[None]:
        """Close a simulated camera, and afterwards open one over the table as it then is, even if the change failed."""
        if self._camera.state.simulation is None:
            yield
            return
        self._camera.attach(None, Optics())
        try:
            yield
        finally:
            self._camera.open(SIMULATED)


def new_id(kind: str) -> str:
    """Make an id for a new piece. It is never a deleted one's, which a layout or an open form may still name."""
    return f"{kind}-{secrets.token_hex(4)}"
