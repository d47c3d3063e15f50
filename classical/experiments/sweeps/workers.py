"""Computing units of work, through joblib or on a Dask cluster."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

import joblib

from classical.errors import InputError
from classical.experiments.sweeps.store import Arrays, Unit
from classical.extras import import_extra
from classical.parallel import run_on_workers

Work = Callable[[Unit, int], Arrays]
"""Computes a unit, on so many cores. Its result must depend on the unit alone."""

type Finished = Generator[tuple[Unit, Arrays]]
"""Each unit with its result, as it ends. Closing this cancels the rest."""

_PATIENCE_SECONDS = 30
_CHECK_SECONDS = 0.5
_UNITS_IN_FLIGHT = 1000
_RESUME = "With `out=`, the same command resumes the sweep"


def on_joblib(work: Work, units: Sequence[Unit], workers: int | None, cores: int) -> Finished:
    """Compute on so many workers or, given None, as the caller has configured joblib."""
    cores = cores if joblib.effective_n_jobs(workers) == 1 else 1
    calls = (partial(_with_result, work, unit, cores) for unit in units)
    yield from run_on_workers(calls, workers, ordered=False)


def on_cluster(address: str, work: Work, units: Sequence[Unit]) -> Finished:
    """Compute on the workers of the Dask scheduler at this address.

    joblib's own Dask backend waits for ever on a unit that the cluster cannot run.
    """
    distributed = import_extra("distributed", extra="dask", purpose="a sweep with `scheduler=`")
    try:
        # A client that fails on a malformed address holds up the program's exit for a minute.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            yield from _on_client(client, work, units)
        except distributed.KilledWorker:
            raise InputError(
                f"one unit of work killed several workers at {address}, "
                f"perhaps for lack of memory. {_RESUME}"
            ) from None
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers. {_RESUME}") from None
        except CancelledError, OSError:
            # Closing cuts short the client's attempt to reconnect, which it logs as a traceback.
            with distributed.utils.silence_logging_cmgr(logging.CRITICAL):
                client.close()
            raise InputError(f"the Dask scheduler at {address} was lost. {_RESUME}") from None


def _on_client(client: Any, work: Work, units: Sequence[Unit]) -> Finished:
    """Send units and collect them, for as long as the cluster has a worker."""
    unsent = iter(units)
    sent: set[Any] = set()
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def fetch(future: Any) -> None:
        try:
            ended.put((future, future.result()))
        except Exception as error:
            ended.put((future, error))

    def fetch_apart(future: Any) -> None:
        """A lost result is waited for, and Dask runs every client's callbacks on one thread."""
        threading.Thread(target=fetch, args=(future,), daemon=True).start()

    # As a task's result, the data travels once and can be made again when its worker dies.
    held = client.submit(lambda: work, pure=False)
    deserted = 0.0
    while True:
        for unit in itertools.islice(unsent, _UNITS_IN_FLIGHT - len(sent)):
            future = client.submit(partial(_with_result, unit=unit, cores=1), held, pure=False)
            future.add_done_callback(fetch_apart)
            sent.add(future)
        if not sent:
            return
        try:
            future, result = ended.get(timeout=_CHECK_SECONDS)
        except queue.Empty:
            if client.status != "running":
                raise ConnectionError from None
            deserted = 0 if client.nthreads() else deserted + _CHECK_SECONDS
            if deserted > _PATIENCE_SECONDS:
                raise TimeoutError from None
            continue
        if isinstance(result, Exception):
            raise result
        sent.remove(future)
        yield result


def _with_result(work: Work, unit: Unit, cores: int) -> tuple[Unit, Arrays]:
    return unit, work(unit, cores)
