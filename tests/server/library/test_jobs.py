"""The runner of long jobs."""

from threading import Event

from server.library.jobs import Failure, Jobs


def test_closing_cancels_the_running_job_and_starts_no_other(tmp_path):
    jobs, started, ran = Jobs(tmp_path), Event(), []

    def endless(_, progress):
        started.set()
        while True:
            progress(0.5)

    running = jobs.start(endless).job
    jobs.start(lambda _, progress: ran.append(progress(0)))
    assert started.wait(30)
    jobs.close()
    assert (jobs[running].outcome, ran) == (Failure(error="it was cancelled"), [])
