"""The commands of the Devices page."""

from server.app import App
from server.auth.devices import Role
from server.command import Command


class Revoke(Command):
    number: int

    def run(self, app: App) -> None:
        app.devices.revoke(self.number)


class NewCode(Command):
    role: Role

    def run(self, app: App) -> None:
        app.devices.change_code(self.role)


COMMANDS: dict[str, type[Command]] = {"revoke": Revoke, "new-code": NewCode}
