"""An ordered `map` that this process shares with worker processes, for jobs of a few seconds.

A worker takes half a second to import the engine, and a fork is unsafe beside threads. So this
process never waits for a worker to start: it runs every task that no worker has taken.

Each worker runs this module, and has pipes of its own. The workers of `concurrent.futures` share
one, on which their pool hangs if one of them is killed during a write.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from classical.parallel import initialize_worker

_MIN_SECONDS_PER_PROCESS = 0.3
_BUFFERED_RESULTS_PER_PROCESS = 4
_POLL_SECONDS = 0.1


def map_with_workers[Task, Result](
    function: Callable[[Task], Result], tasks: Sequence[Task], max_processes: int
) -> Generator[Result]:
    """Yield `function(task)` for each task, in order.

    A task that fails on a worker, or whose worker dies, runs again. Only this process raises.

    Args:
        function: A picklable function without side effects. Each worker receives it once.
        tasks: Small picklable arguments.
        max_processes: The limit on processes, this one included. Workers start only when the
            tasks so far predict enough work for them.
    """
    elapsed_seconds = 0.0
    for done_count, task in enumerate(tasks, start=1):
        start_time = time.perf_counter()
        result = function(task)
        elapsed_seconds += time.perf_counter() - start_time
        yield result
        remaining_count = len(tasks) - done_count
        remaining_seconds = elapsed_seconds / done_count * remaining_count
        useful_count = min(remaining_count, int(remaining_seconds / _MIN_SECONDS_PER_PROCESS))
        if (process_count := min(max_processes, useful_count)) > 1:
            yield from _share_tasks(function, tasks[done_count:], process_count)
            return


def _share_tasks[Task, Result](
    function: Callable[[Task], Result], tasks: Sequence[Task], process_count: int
) -> Iterator[Result]:
    unclaimed: SimpleQueue[int | None] = SimpleQueue()
    finished: SimpleQueue[tuple[int, Result]] = SimpleQueue()

    def feed_worker(worker: Any, pickled_function: bytes) -> None:
        index = None
        try:
            with worker.stdin as requests, worker.stdout as replies:
                requests.write(pickled_function)
                requests.flush()
                pickle.load(replies)  # The worker is ready.
                while (index := unclaimed.get()) is not None:
                    _send(tasks[index], requests)
                    finished.put((index, pickle.load(replies)))
        except Exception:  # The worker has died. A lost task would be awaited for ever.
            if index is not None:
                unclaimed.put(index)

    with ExitStack() as stack:
        pickled_function = pickle.dumps(function, pickle.HIGHEST_PROTOCOL)
        for _ in range(process_count - 1):
            worker = _start_worker()
            stack.callback(worker.wait)
            stack.callback(worker.kill)
            stack.callback(unclaimed.put, None)
            Thread(target=feed_worker, args=(worker, pickled_function), daemon=True).start()
        window_size = _BUFFERED_RESULTS_PER_PROCESS * process_count
        for index in range(min(window_size, len(tasks))):
            unclaimed.put(index)
        results: dict[int, Result] = {}
        for index in range(len(tasks)):
            while index not in results:
                if finished.empty() and (claimed := _get_or_none(unclaimed, 0)) is not None:
                    results[claimed] = function(tasks[claimed])
                elif entry := _get_or_none(finished, _POLL_SECONDS):
                    results.update([entry])
            if index + window_size < len(tasks):
                unclaimed.put(index + window_size)
            yield results.pop(index)


def _get_or_none[Entry](queue: SimpleQueue[Entry], timeout: float) -> Entry | None:
    with suppress(Empty):
        return queue.get(timeout=timeout)
    return None


def _start_worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def _send(value: object, pipe: Any) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve_tasks(parent_pid: int) -> None:
    initialize_worker(parent_pid)
    # The standard streams may be unbuffered, and nothing else may print to the replies.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    sys.stdout = sys.stderr
    function = pickle.load(requests)
    _send("ready", replies)
    while True:
        _send(function(pickle.load(requests)), replies)


if __name__ == "__main__":
    _serve_tasks(int(sys.argv[1]))
