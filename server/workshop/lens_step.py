"""The set-up's last step: calibrating the lens. The page keeps asking, so nothing goes on once it is closed."""

from calibration.collecting import ENOUGH_COVERAGE, ENOUGH_VIEWS, Collector
from calibration.fitting import FEWEST_VIEWS, LensFit
from engine.table.records import InputError
from server.views import Json
from server.workshop.rig import Calibration
from server.workshop.workshop import Errand, Workshop
from vision.printing.sheets import printed_board


class LookForBoard(Errand):
    starts_again: bool = False

    def run(self, workshop: Workshop) -> Json:
        frame, collector = workshop.frame, workshop.collector
        if not workshop.has_a_live_camera:
            raise InputError("only a live camera can be calibrated")
        if self.starts_again or collector is None or collector.image_size != frame.size:
            collector = workshop.collector = Collector(printed_board(), frame.size)
        collector.look(frame.grey)
        if collector.result:
            _keep(workshop, collector.result)
        reached, latest = collector.reached, collector.latest
        return {
            "is_done": collector.result is not None,
            "size": frame.size,
            "views": len(collector.views),
            "can_finish": len(collector.views) >= FEWEST_VIEWS,
            "progress": min(len(collector.views) / ENOUGH_VIEWS, float(reached.mean()) / ENOUGH_COVERAGE, 0.95),
            "reached": reached.round(2).tolist(),
            "board": (latest.pixels / frame.size).round(4).tolist() if latest else [],
            "hint": collector.hint,
        }


class KeepLens(Errand):
    """With the views so far."""

    def run(self, workshop: Workshop) -> None:
        if workshop.collector is None:
            raise InputError("no pictures of the board have been taken")
        _keep(workshop, workshop.collector.fit())


class ForgetLens(Errand):
    """A Pi camera also focuses afresh."""

    def run(self, workshop: Workshop) -> None:
        others = {source: each for source, each in workshop.rig.calibrations.items() if source != workshop.source}
        workshop.change_rig(calibrations=others)
        workshop.forget_given_lens()
        if workshop.source == "picamera":
            workshop.open(workshop.source)
        else:
            workshop.scan_afresh()


def _keep(workshop: Workshop, fit: LensFit) -> None:
    calibration = Calibration(lens=fit.lens, coverage=round(fit.coverage, 3), focus=workshop.frame.focus)
    workshop.change_rig(calibrations=workshop.rig.calibrations | {workshop.source: calibration})
    workshop.collector = None
    workshop.forget_given_lens()
    workshop.scan_afresh()
