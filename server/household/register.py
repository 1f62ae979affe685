"""The paired devices and the codes that pair them.

They are in a file of their own, so that a backup neither gives the keys away nor brings back a revoked device, and
so that the command line can change them while the server runs.
"""

import re
import secrets
from collections.abc import Callable
from datetime import date
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, ValidationError

from engine.play.marks import Frozen
from engine.table.records import InputError
from server.decoding import decode, insist_on_format
from server.storage import disk

Role = Literal["player", "spectator"]

FILE, FORMAT = "household.json", "tablesight-household/1"
LETTERS, CODE_LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 8
"""Crockford's, which leaves out those that are mistaken for others. Eight of them are 40 bits."""
LOOKALIKES = str.maketrans("OIL", "011")
MOST_DEVICES = 50
"""Of each role. The oldest gives way."""

Code = Annotated[str, StringConstraints(pattern=f"^[{LETTERS}]{{4}}-[{LETTERS}]{{4}}$")]


def new_code() -> str:
    return "-".join("".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH // 2)) for _ in range(2))


class Device(Frozen):
    number: int
    role: Role
    name: str
    paired: date
    digest: str
    """Of the key that it holds."""


class Roll(Frozen):
    format: Literal["tablesight-household/1"] = "tablesight-household/1"
    cookie: Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]+$")]
    """Browsers share cookies between ports, so each data folder names its own."""
    player_code: Code
    spectator_code: Code
    devices: tuple[Device, ...] = ()
    pairings: int = 0

    def code(self, role: Role) -> str:
        return self.player_code if role == "player" else self.spectator_code

    def role_for(self, typed: str) -> Role | None:
        guess = _bare(typed).encode()
        roles: tuple[Role, ...] = "player", "spectator"
        return next((role for role in roles if secrets.compare_digest(guess, _bare(self.code(role)).encode())), None)

    def holder_of(self, key: str) -> Device | None:
        digest = _digest(key)
        return next((device for device in self.devices if device.digest == digest), None)

    def keeping(self, is_kept: Callable[[Device], bool]) -> Self:
        return self.model_copy(update={"devices": tuple(filter(is_kept, self.devices))})


class Register:
    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / FILE, RLock()

    @property
    def roll(self) -> Roll:
        """The codes are made when they are first wanted."""
        with self._lock, disk.explained(self.path.parent):
            if not self.path.exists():
                cookie = f"tablesight-{secrets.token_hex(3)}"
                self._keep(Roll(cookie=cookie, player_code=new_code(), spectator_code=new_code()))
            try:
                data = decode(self.path.read_bytes())
                insist_on_format(data, FORMAT, "list of devices")
                return Roll.model_validate(data)
            except (InputError, ValidationError) as problem:
                cause = str(problem) if isinstance(problem, InputError) else "it is damaged"
                stop = "" if cause.endswith("?") else "."
                raise InputError(f"{self.path}: {cause}{stop} Delete it to pair every device afresh") from None

    def enrol(self, role: Role, name: str) -> str:
        """Gives the device's key."""
        with self._lock:
            roll, key = self.roll, secrets.token_urlsafe(32)
            device = Device(number=roll.pairings + 1, role=role, name=name, paired=date.today(), digest=_digest(key))
            too_old = [each for each in roll.devices if each.role == role][: 1 - MOST_DEVICES]
            devices = (*roll.keeping(lambda each: each not in too_old).devices, device)
            self._keep(roll.model_copy(update={"devices": devices, "pairings": device.number}))
            return key

    def revoke(self, *numbers: int) -> None:
        with self._lock:
            roll = self.roll
            if unknown := set(numbers) - {device.number for device in roll.devices}:
                raise InputError(f"there is no device {min(unknown)}")
            if numbers:
                self._keep(roll.keeping(lambda device: device.number not in numbers))

    def change_code(self, role: Role) -> None:
        """A spectator stays only as long as its link does. Players stay."""
        with self._lock:
            roll = self.roll.keeping(lambda device: role == "player" or device.role == "player")
            self._keep(roll.model_copy(update={f"{role}_code": new_code()}))

    def _keep(self, roll: Roll) -> None:
        with disk.drafting(self.path) as draft:
            draft.touch(mode=0o600)
            draft.write_text(roll.model_dump_json(indent=1), "utf-8")


def _bare(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper().translate(LOOKALIKES)


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
