"""The base of everything that a page can ask the server to change."""

from abc import abstractmethod
from typing import Annotated, Self

from pydantic import Field, ValidationError

from calibration.lens import CalibrationError
from engine.table.records import Frozen, InputError
from server.app import App
from server.formats.errors import explain_briefly

Id = Annotated[int, Field(ge=0, le=2**62)]


class Command(Frozen):
    """Its fields are what the page sends. It is refused by raising an InputError."""

    _seat_key: str | None = None

    def sent_with(self, seat_key: str | None) -> Self:
        """Note the key to Game Masters' seats that the sender's cookie holds."""
        self._seat_key = seat_key
        return self

    def execute(self, app: App) -> Frozen | None:
        """Run it, with whatever locks and checks its kind needs, and return the answer for the page."""
        return self.run(app)

    @abstractmethod
    def run(self, app: App) -> Frozen | None: ...


class SetupCommand(Command):
    """A change to the collection or the camera. They run one at a time."""

    def execute(self, app: App) -> Frozen | None:
        try:
            with app.setup_lock:
                return self.run(app)
        except ValidationError as failure:
            raise InputError(explain_briefly(failure)) from None
        except CalibrationError as problem:
            raise InputError(str(problem)) from None
