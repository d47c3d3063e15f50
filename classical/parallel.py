"""How many cores to use, and how to run calls on worker processes."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from numbers import Integral

from classical.errors import InputError, LimitError
from classical.system_limits import count_available_cores

_PARENT_POLL_SECONDS = 0.25
_PR_SET_PDEATHSIG = 1  # From prctl(2).


def worker_count(jobs: int | None) -> int:
    """The number of workers for `jobs`, where None and -1 ask for all the cores.

    It is never above the cores that this process may use, since more would only take memory.
    """
    cores = count_available_cores()
    if jobs is None or jobs == -1:
        return cores
    if not isinstance(jobs, Integral) or jobs < 1:
        raise InputError(f"`jobs=` must be at least 1, or -1 for all cores, not {jobs!r}")
    return min(int(jobs), cores)


def run_on_workers[Result](
    calls: Iterable[Callable[[], Result]],
    workers: int | None,
    *,
    ordered: bool = True,
    local: bool = False,
    threads_per_worker: int | None = None,
) -> Generator[Result]:
    """Yield each call's result through joblib. Closing the generator cancels the other calls.

    Local workers are new processes, never forks, and exit when this process dies.

    Args:
        calls: Picklable functions without arguments.
        workers: The number of workers, or None for that of `joblib.parallel_config`.
        ordered: Whether results come in the order of `calls`, or as they finish.
        local: Whether to ignore a backend from `joblib.parallel_config`, such as a cluster.
        threads_per_worker: The limit on a local worker's OpenMP and BLAS threads. By default, the
            workers share the available cores.

    Raises:
        LimitError: A worker was killed.
    """
    from joblib import Parallel, delayed, effective_n_jobs
    from joblib.externals.loky.process_executor import TerminatedWorkerError
    from joblib.parallel import LokyBackend, get_active_backend

    backend = get_active_backend()[0]
    core_share = max(1, worker_count(None) // effective_n_jobs(workers))
    # The multiprocessing backend forks, and withholds its results until all calls have finished.
    if local or isinstance(backend, LokyBackend) or not backend.supports_return_generator:
        backend = LokyBackend(
            inner_max_num_threads=threads_per_worker or backend.inner_max_num_threads or core_share,
            initializer=initialize_worker,
            initargs=(os.getpid(), threading.current_thread() is threading.main_thread()),
        )
    return_as = "generator" if ordered else "generator_unordered"
    parallel = Parallel(workers, backend=backend, batch_size=1, return_as=return_as)
    results = parallel(delayed(call)() for call in calls)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it, with a warning)
            yield result
    except TerminatedWorkerError as error:
        raise LimitError(
            "a worker process was killed, perhaps for lack of memory: give a lower `jobs=`"
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            results.close()


def reduce_garbage_collection() -> None:
    """Collect less often in a process that we own, and not at its exit.

    Collecting among the libraries' objects, as they load and at exit, costs half a second.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def initialize_worker(parent_pid: int, from_main_thread: bool = False) -> None:
    """Make this worker process ignore Ctrl-C, and exit when its parent dies.

    A thread watches the parent, but cannot run while Aer holds the GIL. Linux can kill the worker
    even then. It does so when the thread that started the worker ends, which is the parent's death
    only for a worker started `from_main_thread`.
    """
    if sys.platform == "linux" and from_main_thread:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    reduce_garbage_collection()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and kills workers.
    threading.Thread(target=_exit_with_parent, args=(parent_pid,), daemon=True).start()


def _exit_with_parent(parent_pid: int) -> None:
    """End this process once its parent is dead. A killed parent cannot stop its workers."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)
