"""Builds the views of the set-up, miniatures, terrain and layout pages."""

from calibration.lens import Lens
from engine.play.display_list import STOREY_INSET, TEMPLATES
from engine.play.drawings import Path
from engine.table.pieces import Side, Size
from engine.table.records import Frozen
from engine.table.walls import LOW_WALL
from server.app import App
from server.battle.reconciler import figure_of
from server.battle.view_models import CameraStatus
from server.battle.views import camera_status
from server.camera.camera_step import Verdict, advice, smallest_tag_in_view
from server.camera.rig import DRAWN, PHOTO, SIMULATED, Corners, Preferences, Step
from server.camera.table_step import tape_verdict
from server.collection.close_ups import ids_with_close_ups
from server.collection.heights import OfferedHeight, offered_heights
from server.collection.kit_file import earlier_kits
from server.collection.layouts import DrawnTerrain, Layout, favourites
from server.collection.print_step import Stock, stock
from server.collection.roster_imports import LastImport, last_roster_import
from server.storage.setup_settings import BARE_TABLE
from vision.cameras.choosing import shown_address
from vision.kit import KitTerrain


class Overview(Frozen):
    """What all of these pages show."""

    camera: CameraStatus | None
    size: Size
    preferences: Preferences
    battle_has_begun: bool
    edition: int
    """Goes up with each stored change, so that pictures are fetched again."""


class MountingAdvice(Frozen):
    camera: str
    height_mm: int
    smallest_tag_mm: int
    has_room: bool
    is_suitable: bool


class SetupView(Overview):
    source: str | None
    """A stream is only called "stream", as its address may hold a password."""
    address: str | None
    has_picture: bool
    frames_read: int
    """Goes up with each of the camera's pictures."""
    done: tuple[Step, ...]
    mountings: list[MountingAdvice]
    smallest_tag: int | None
    stock: Stock
    corners: Corners | None
    has_new_photo: bool
    tape: Verdict | None
    lens: Lens | None
    can_calibrate: bool
    takes_a_lens: bool


class OwnedMiniature(Frozen):
    id: str
    name: str
    side: Side
    base_mm: float | tuple[float, float]
    tab: int | None
    is_blank: bool
    is_in_view: bool
    is_in_battle: bool
    has_picture: bool
    """Whether there is a close-up of it from the camera."""
    portrait: str | None


class MiniaturesView(Overview):
    miniatures: list[OwnedMiniature]
    game: str
    earlier_kits: list[str]
    last_import: LastImport | None


class TerrainView(Overview):
    owned: tuple[KitTerrain, ...]
    with_pictures: list[str]
    on_the_table: list[DrawnTerrain]
    templates: dict[str, Path]
    low_wall: float
    storey_inset: float
    in_view: dict[str, tuple[tuple[float, float], ...]]
    """The outline of each piece that a live camera sees."""
    has_bare_picture: bool
    offered_heights: list[OfferedHeight]


class LayoutView(TerrainView):
    favourites: list[Layout]


def setup_view(app: App) -> SetupView:
    camera, source = app.camera, app.camera.source
    is_named = source in (None, PHOTO, DRAWN, SIMULATED, "picamera") or str(source).startswith("usb:")
    return SetupView(
        **dict(_overview(app)),
        source=source if is_named else "stream" if "://" in str(source) else "file",
        address=shown_address(source or ""),
        has_picture=bool(camera.loop and camera.loop.frame),
        frames_read=camera.loop.frames_read if camera.loop else 0,
        done=camera.rig.done,
        mountings=[MountingAdvice.model_validate(each, from_attributes=True) for each in advice(app)],
        smallest_tag=smallest_tag_in_view(app),
        stock=stock(app),
        corners=camera.rig.corners,
        has_new_photo=camera.rig.has_new_photo,
        tape=tape_verdict(app),
        lens=camera.optics.lens,
        can_calibrate=camera.is_live,
        takes_a_lens=camera.takes_a_lens,
    )


def miniatures_view(app: App) -> MiniaturesView:
    latest, pictured = app.publisher.latest, ids_with_close_ups(app, "figure")
    table, in_view = latest.states[-1].table, latest.camera.miniatures_in_view
    portraits = app.portraits.of_miniatures()
    miniatures = [
        OwnedMiniature(
            id=figure.id,
            name=figure.label,
            side=figure.side,
            base_mm=figure.base_mm,
            tab=figure.tab,
            is_blank=figure.is_blank,
            is_in_view=figure.id in in_view,
            is_in_battle=figure_of(table, figure.id) is not None,
            has_picture=figure.id in pictured,
            portrait=None if figure.is_blank else portraits.get(figure.id),
        )
        for figure in app.collection.kit.figures
    ]
    return MiniaturesView(
        **dict(_overview(app)),
        miniatures=miniatures,
        game=latest.rules.title,
        earlier_kits=earlier_kits(app),
        last_import=last_roster_import(app),
    )


def terrain_view(app: App) -> TerrainView:
    latest = app.publisher.latest
    in_view = latest.camera.terrain_in_view if latest.camera.is_live else {}
    return TerrainView(
        **dict(_overview(app)),
        owned=app.collection.kit.terrain,
        with_pictures=sorted(ids_with_close_ups(app, "terrain")),
        on_the_table=[
            DrawnTerrain.of(piece, latest.rules.chemical_fields) for piece in latest.states[-1].table.terrain
        ],
        templates=TEMPLATES,
        low_wall=LOW_WALL,
        storey_inset=STOREY_INSET,
        in_view={name: each.piece.outline for name, each in in_view.items()},
        has_bare_picture=BARE_TABLE in app.settings.picture_names(),
        offered_heights=offered_heights(app),
    )


def layout_view(app: App) -> LayoutView:
    return LayoutView(**dict(terrain_view(app)), favourites=favourites(app))


def _overview(app: App) -> Overview:
    latest = app.publisher.latest
    return Overview(
        camera=camera_status(latest.camera),
        size=app.collection.kit.size,
        preferences=app.camera.rig.preferences,
        battle_has_begun=latest.has_begun,
        edition=app.settings.edition,
    )
