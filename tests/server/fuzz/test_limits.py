import os
import subprocess
import sys
from pathlib import Path


def test_a_file_past_each_limit_is_refused_by_that_limit_under_a_memory_cap():
    run = subprocess.run(
        [sys.executable, "-m", "benchmarks.refusals"],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr, run.stdout.count(" ms |")) == (0, "", 11)
