"""Runs long jobs one at a time in the background, and keeps their progress for the tablet."""

import logging
import secrets
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from engine.table.records import Frozen, InputError
from server.replays.recording import Progress
from server.storage import disk

MAX_KEPT, MAX_UNFINISHED = 8, 3

logger = logging.getLogger(__name__)


class ExportedFile(Frozen):
    file: str
    bytes: int
    warnings: Sequence[str]


class Report(Frozen):
    notes: list[str]
    battle: int | None = None
    """The one that was imported."""


class Failure(Frozen):
    error: str


class JobStatus(Frozen):
    job: str
    share: float
    outcome: ExportedFile | Report | Failure | None


Work = Callable[[Path, Progress], ExportedFile | Report]
"""A job's function, which is given a scratch folder of its own."""


class CancelledError(Exception):
    pass


@dataclass
class Job:
    folder: Path
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    share: float = 0
    outcome: ExportedFile | Report | Failure | None = None
    is_cancelled: bool = False

    @property
    def status(self) -> JobStatus:
        return JobStatus(job=self.id, share=self.share, outcome=self.outcome)

    def advance(self, share: float) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.share = share


class Jobs:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._lock = scratch, Lock()
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="job")
        self._jobs: dict[str, Job] = {}

    def __getitem__(self, job: str) -> Job:
        if job not in self._jobs:
            raise InputError("that has been cleared away; ask for it again")
        return self._jobs[job]

    def start(self, work: Work) -> JobStatus:
        with self._lock:
            finished = [job for job in self._jobs.values() if job.outcome is not None]
            if len(self._jobs) - len(finished) >= MAX_UNFINISHED:
                raise InputError("Tablesight is busy with other files; try again when they are done")
            for old in finished[:-MAX_KEPT]:
                shutil.rmtree(self._jobs.pop(old.id).folder, ignore_errors=True)
            job = Job(self._scratch / secrets.token_hex(8))
            self._jobs[job.id] = job
            self._executor.submit(self._run, job, work)
        return job.status

    def close(self) -> None:
        """Cancel every job, and wait for the one that is running to stop."""
        with self._lock:
            for job in self._jobs.values():
                job.is_cancelled = True
        self._executor.shutdown(cancel_futures=True)

    def _run(self, job: Job, work: Work) -> None:
        try:
            with disk.explained(self._scratch):
                job.folder.mkdir()
                job.outcome = work(job.folder, job.advance)
        except CancelledError:
            job.outcome = Failure(error="it was cancelled")
        except InputError as problem:
            job.outcome = Failure(error=str(problem))
        except Exception:
            logger.exception("A job failed")
            job.outcome = Failure(error="it failed; the server's log has the details")
