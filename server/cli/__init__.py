"""The `tablesight` command."""

import os
import warnings
from importlib import import_module
from typing import Any

import click

from engine.table.records import InputError

# Imported on demand, so that `measure` and `next` start without OpenCV or Flask.
COMMANDS = {
    "demo": "server.cli.demo:demo",
    "serve": "server.cli.serve:serve",
    "pair": "server.cli.pair:pair",
    "doctor": "server.cli.doctor:doctor",
    "bench": "server.cli.bench:bench",
    "backup": "server.cli.backup:backup",
    "print": "server.cli.print:print_kit",
    "scan": "server.cli.scan:scan",
    "playback": "server.cli.playback:playback",
    "tags": "server.cli.tags:tags",
    "calibrate": "server.cli.calibrate:calibrate",
    "measure": "server.cli.measure:measure",
    "next": "server.cli.next:next_order",
    "simulate": "server.cli.simulate:simulate_games",
    "campaign": "server.cli.campaign:campaign",
    "replay": "server.cli.replay:replay",
}


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # OpenCV and FFmpeg would repeat, in their own words, each failure that is reported in ours.
        os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        # With them, Windows can take a minute to open a webcam. OpenCV must not have been loaded yet.
        os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
        # Our matrices are small. Sharing each one out among cores costs more than it saves.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(module), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as problem:
            raise BadInput(str(problem)) from None
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as problem:
            raise BadInput(f"{problem.format_message()} See {(problem.ctx or ctx).command_path} --help.") from None


@click.group(cls=Commands)
@click.version_option(package_name="tablesight")
def main() -> None:
    """Ranges, sight, cover and the solo AI's next move, from a camera over your table."""
    # A damaged photo is read or refused in one line, without Pillow's remarks on it.
    warnings.filterwarnings("ignore", module=r"PIL\.")
