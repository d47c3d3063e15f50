"""Clocks and memory gauges that the benchmarks share."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SHARED = Path(os.environ.get("QAM_SHARED", Path(__file__).parents[2] / "shared"))


def require_shared():
    if not SHARED.is_dir():
        print("Skipped: the public data sets are absent; set QAM_SHARED to their folder.")
        sys.exit()


def best_seconds(work, seconds=2.0):
    """The quickest of as many runs as fit in the time."""
    timings, end = [], time.perf_counter() + seconds
    while not timings or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


def command_seconds(*arguments, seconds=2.0, environment=None):
    """The time of a whole `qam` process."""
    command = [sys.executable, "-m", "qam", *map(str, arguments)]
    variables = os.environ | (environment or {})
    return best_seconds(
        lambda: subprocess.run(command, check=True, capture_output=True, env=variables), seconds
    )


def with_peak_megabytes(function, *arguments):
    """Call a function in a new process. Returns its result and its peak memory, or a child's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_call_and_weigh, function, arguments).result()


def _call_and_weigh(function, arguments):
    result = function(*arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    processes = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    return result, max(resource.getrusage(who).ru_maxrss for who in processes) * unit / 1e6


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def print_row(*cells):
    """One row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
