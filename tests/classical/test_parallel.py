import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from classical import LimitError, parallel_map
from classical.parallel import run_on_workers
from tests.worker_tasks import run_task

PARENT_SCRIPTS = {
    "joblib": """
import sys, time
from functools import partial
from classical.parallel import run_on_workers
# Like Aer, `sum` holds the GIL throughout.
endless = partial(sum, range(10**11)) if sys.platform == "linux" else partial(time.sleep, 600)
for _ in run_on_workers([partial(time.sleep, 0.5), endless, endless], 2):
    print("running", flush=True)
""",
    "map": """
import threading, time
from classical import parallel_map
parallel_map._MIN_SECONDS_PER_PROCESS = 1e-9
threading.Timer(1, print, ["running"], {"flush": True}).start()
list(parallel_map.map_with_workers(time.sleep, [0.001, 600, 600], 2))
""",
}


@pytest.fixture
def map_with_one_worker(monkeypatch):
    monkeypatch.setattr(parallel_map, "_MIN_SECONDS_PER_PROCESS", 1e-12)
    monkeypatch.delattr(os, "fork", raising=False)
    children = set(psutil.Process().children())
    yield partial(parallel_map.map_with_workers, max_processes=2)
    assert set(psutil.Process().children()) <= children


@pytest.mark.parametrize(("failure", "process_count"), [(None, 2), ("exit", 1), ("raise", 1)])
def test_results_come_in_order_whether_or_not_a_worker_fails(
    map_with_one_worker, tmp_path, capfd, failure, process_count
):
    task = partial(run_task, os.getpid(), tmp_path / "marker", failure)
    indices, pids = zip(*map_with_one_worker(task, range(30)), strict=True)
    assert indices == tuple(range(30)) and len(set(pids)) == process_count
    assert (tmp_path / "marker").exists() and capfd.readouterr() == ("", "")


def test_an_error_reaches_the_caller_and_stops_the_worker(map_with_one_worker):
    with pytest.raises(ValueError, match="invalid literal"):
        list(map_with_one_worker(int, ["1", "2", "x", *"456789"]))


def test_a_short_job_starts_no_worker(monkeypatch):
    monkeypatch.delattr(parallel_map, "_start_worker")
    assert list(parallel_map.map_with_workers(abs, [-1, -2, -3], 2)) == [1, 2, 3]


def test_a_killed_joblib_worker_is_a_limit_error():
    with pytest.raises(LimitError, match="worker process was killed"):
        list(run_on_workers([partial(os._exit, 1)], 2))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("name", PARENT_SCRIPTS)
def test_busy_workers_exit_when_their_parent_is_killed(name):
    command = [sys.executable, "-c", PARENT_SCRIPTS[name]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
        deadline = time.monotonic() + 20
        while (survivors := list(filter(is_alive, children))) and time.monotonic() < deadline:
            time.sleep(0.05)
    for process in survivors:
        process.kill()
    assert children and not survivors
