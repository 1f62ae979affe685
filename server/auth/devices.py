"""Stores the paired devices and the codes that pair them.

They are in a file of their own, so that a backup neither gives the keys away nor brings back a revoked device, and so
that the command line can change them while the server runs.
"""

import logging
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, ValidationError

from engine.table.records import Frozen, InputError
from server.formats.decoding import check_format, decode
from server.formats.files import about
from server.storage import disk
from server.storage.database import StorageError
from server.storage.notice import Notice

Role = Literal["player", "spectator"]

FILE, FORMAT = "household.json", "tablesight-household/1"
SPARE_FILE = "household-codes.json"
"""A copy of the file without the devices, from which a damaged one is replaced."""
ANY_VERSION = re.compile(r"tablesight-household/[0-9]+")
LETTERS, CODE_LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 8
"""Crockford's base 32, which leaves out letters that are mistaken for others. Eight of them are 40 bits."""
LOOKALIKES = str.maketrans("OIL", "011")
MAX_DEVICES = 50
"""The limit for each role, beyond which the oldest device is dropped."""

Code = Annotated[str, StringConstraints(pattern=f"^[{LETTERS}]{{4}}-[{LETTERS}]{{4}}$")]

logger = logging.getLogger(__name__)


def new_code() -> str:
    return "-".join("".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH // 2)) for _ in range(2))


class Device(Frozen):
    number: int
    role: Role
    name: str
    paired: date
    digest: str
    """The digest of the key that the device holds."""


class DeviceList(Frozen):
    format: Literal["tablesight-household/1"] = "tablesight-household/1"
    cookie: Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]+$")]
    """The cookie's name. Browsers share cookies between ports, so each data folder has its own."""
    player_code: Code
    spectator_code: Code
    devices: tuple[Device, ...] = ()
    pairings: int = 0

    def code(self, role: Role) -> str:
        return self.player_code if role == "player" else self.spectator_code

    def role_for(self, typed: str) -> Role | None:
        guess = _normalized(typed).encode()
        roles: tuple[Role, ...] = "player", "spectator"
        return next(
            (role for role in roles if secrets.compare_digest(guess, _normalized(self.code(role)).encode())), None
        )

    def holder_of(self, key: str) -> Device | None:
        digest = _digest(key)
        return next((device for device in self.devices if device.digest == digest), None)

    def keeping(self, is_kept: Callable[[Device], bool]) -> Self:
        return self.model_copy(update={"devices": tuple(filter(is_kept, self.devices))})


class DeviceRegistry:
    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / FILE, RLock()
        self._spare, self._has_checked_spare = folder / SPARE_FILE, False

    def check(self) -> None:
        """Raise an error if there is a stored list and it cannot be read."""
        if self.path.exists():
            _ = self.devices_and_codes

    @property
    def devices_and_codes(self) -> DeviceList:
        """The stored list, which is created with new codes when it is first read."""
        with self._lock, disk.explained(self.path.parent):
            if not self.path.exists():
                self._save(_new_device_list())
            if (device_list := _read(self.path)) is None:
                return self._replace_damaged()
            if not self._has_checked_spare:
                self._has_checked_spare = True
                with suppress(InputError):
                    self._save_spare(device_list)
            return device_list

    def inspect(self) -> DeviceList | None:
        """Read the file, and change nothing. None if it is missing or damaged."""
        with disk.explained(self.path.parent):
            return _read(self.path)

    def pair(self, role: Role, name: str) -> str:
        """Pair a device, and return its key."""
        with self._lock:
            device_list, key = self.devices_and_codes, secrets.token_urlsafe(32)
            device = Device(
                number=device_list.pairings + 1, role=role, name=name, paired=date.today(), digest=_digest(key)
            )
            too_old = [each for each in device_list.devices if each.role == role][: 1 - MAX_DEVICES]
            devices = (*device_list.keeping(lambda each: each not in too_old).devices, device)
            self._save(device_list.model_copy(update={"devices": devices, "pairings": device.number}))
            return key

    def revoke(self, *numbers: int) -> None:
        with self._lock:
            device_list = self.devices_and_codes
            if unknown := set(numbers) - {device.number for device in device_list.devices}:
                raise InputError(f"there is no device {min(unknown)}")
            if numbers:
                self._save(device_list.keeping(lambda device: device.number not in numbers))

    def change_code(self, role: Role) -> None:
        """Replace a role's code. A new spectator code also revokes every spectator, but players stay paired."""
        with self._lock:
            device_list = self.devices_and_codes.keeping(lambda device: role == "player" or device.role == "player")
            self._save(device_list.model_copy(update={f"{role}_code": new_code()}))

    def _replace_damaged(self) -> DeviceList:
        """Start again with nobody paired. The codes come from the spare file, so that the printed card still works."""
        spare = _read(self._spare)
        device_list = spare.keeping(lambda _: False) if spare else _new_device_list()
        how = "with the same code as before" if spare else "with the new code that `tablesight pair` shows"
        message = f"The list of paired devices was damaged. Each device must pair again, {how}."
        with suppress(StorageError):
            self._save(device_list)
            logger.warning(message)
            Notice(self.path.parent).add(message)
        return device_list

    def _save(self, device_list: DeviceList) -> None:
        # The spare is written first, so that it can never bring back a code that has been changed.
        self._save_spare(device_list)
        _write(self.path, device_list)

    def _save_spare(self, device_list: DeviceList) -> None:
        codes = device_list.model_copy(update={"devices": (), "pairings": 0})
        if not (self._spare.is_file() and self._spare.read_bytes() == _contents(codes)):
            _write(self._spare, codes)


def _new_device_list() -> DeviceList:
    return DeviceList(cookie=f"tablesight-{secrets.token_hex(3)}", player_code=new_code(), spectator_code=new_code())


def _read(path: Path) -> DeviceList | None:
    """Read a file, or return None if it is missing or damaged. One from a newer release is refused by name."""
    try:
        data = decode(path.read_bytes())
    except (InputError, FileNotFoundError):
        return None
    if isinstance(data, dict) and ANY_VERSION.fullmatch(str(data.get("format"))):
        with about(path):
            check_format(data, FORMAT, "list of devices")
    try:
        return DeviceList.model_validate(data)
    except ValidationError:
        return None


def _write(path: Path, device_list: DeviceList) -> None:
    with disk.replacing(path) as temporary:
        temporary.touch(mode=0o600)
        temporary.write_bytes(_contents(device_list))


def _contents(device_list: DeviceList) -> bytes:
    return device_list.model_dump_json(indent=1).encode()


def _normalized(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper().translate(LOOKALIKES)


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
