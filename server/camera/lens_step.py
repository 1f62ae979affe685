"""The set-up's last step, which calibrates the lens. The page asks for each view, so closing it stops the work."""

from calibration.collecting import ENOUGH_COVERAGE, ENOUGH_VIEWS, Collector
from calibration.fitting import MIN_VIEWS
from calibration.lens import Lens
from engine.table.records import Frozen, InputError
from server.app import App
from server.camera.rig import PHOTO, Calibration
from server.command import SetupCommand
from server.formats.files import about
from server.formats.lens_file import parse_lens
from vision.printing.sheets import printed_board


class BoardSearch(Frozen):
    is_done: bool
    size: tuple[int, int]
    views: int
    can_finish: bool
    progress: float
    reached: list[list[float]]
    """How well the board has covered each cell of the picture, row by row."""
    board: list[tuple[float, float]]
    """Its corners in this frame, as shares of the picture."""
    hint: str


class LookForBoard(SetupCommand):
    """Looks for the calibration board in the newest frame, and stores the lens once there are enough views."""

    starts_again: bool = False

    def run(self, app: App) -> BoardSearch:
        frame, collector = app.camera.frame, app.camera.collector
        if not app.camera.is_live:
            raise InputError("only a live camera can be calibrated")
        if app.camera.controls:
            app.camera.controls.keep_focus()
        if self.starts_again or collector is None or collector.image_size != frame.size:
            collector = app.camera.collector = Collector(printed_board(), frame.size)
        collector.add_frame(frame.grey)
        if collector.result:
            _store_lens(app, collector.result.lens, collector.result.coverage)
        reached, latest = collector.reached, collector.latest
        return BoardSearch(
            is_done=collector.result is not None,
            size=frame.size,
            views=len(collector.views),
            can_finish=len(collector.views) >= MIN_VIEWS,
            progress=min(len(collector.views) / ENOUGH_VIEWS, float(reached.mean()) / ENOUGH_COVERAGE, 0.95),
            reached=reached.round(2).tolist(),
            board=(latest.pixels / frame.size).round(4).tolist() if latest else [],
            hint=collector.hint,
        )


class KeepLens(SetupCommand):
    """Fits the lens to the views so far, and stores it."""

    def run(self, app: App) -> None:
        if app.camera.collector is None:
            raise InputError("no pictures of the board have been taken")
        fit = app.camera.collector.fit()
        _store_lens(app, fit.lens, fit.coverage)


class ForgetLens(SetupCommand):
    """Drops this camera's calibration. A Pi camera or a webcam also focuses again."""

    def run(self, app: App) -> None:
        others = {source: each for source, each in app.camera.rig.calibrations.items() if source != app.camera.source}
        app.camera.change_rig(calibrations=others)
        app.camera.forget_given_lens()
        if app.camera.controls:
            app.camera.focus_again()
        else:
            app.camera.rescan()


def import_lens(app: App, contents: bytes, name: str) -> list[str]:
    """Store a lens file as this camera's calibration. Return any warnings."""
    warnings: list[str] = []
    if not app.camera.takes_a_lens:
        raise InputError("a lens file needs a camera, or a photo that shows the anchors")
    photo = app.camera.rig.photo if app.camera.source == PHOTO else None
    size = photo.sensor_size if photo else app.camera.frame.size
    with about(name):
        lens = parse_lens(contents, warnings.append)
        if lens.image_size != size:
            raise InputError("it is for {}x{} pictures, and this camera's are {}x{}".format(*lens.image_size, *size))
    _store_lens(app, lens)
    return warnings


def _store_lens(app: App, lens: Lens, coverage: float | None = None) -> None:
    calibration = Calibration(lens=lens, coverage=coverage, focus=app.camera.frame.focus)
    app.camera.change_rig(calibrations=app.camera.rig.calibrations | {app.camera.source: calibration})
    app.camera.collector = None
    app.camera.forget_given_lens()
    app.camera.rescan()
