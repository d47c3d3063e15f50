"""While kernels compile: say so, and see that Ctrl-C works."""

import _thread
import signal
import sys
import threading
import traceback
from types import FrameType
from typing import Any

from numba.core import event


class FirstRun(event.Listener):  # type: ignore[misc]
    """Listens to Numba's compiler, which runs only for what is not in the cache."""

    def __init__(self) -> None:
        self._announced = False
        self._guarding: Any = None
        self._usual_handler: Any = None

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if not (dispatcher.py_func.__module__ or "").startswith("classical."):
            return
        if not self._announced:
            self._announced = True
            print("Compiling kernels for this machine; later runs reuse them.", file=sys.stderr)
        in_main_thread = threading.current_thread() is threading.main_thread()
        if self._guarding is None and in_main_thread and callable(signal.getsignal(signal.SIGINT)):
            self._guarding = dispatcher
            self._usual_handler = signal.signal(signal.SIGINT, self._interrupt)

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] is self._guarding:
            self._guarding = None
            signal.signal(signal.SIGINT, self._usual_handler)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        # LLVM's engine calls back into Python through C, which would swallow the exception and
        # leave the kernel half made.
        modules = (caller.f_globals.get("__name__") for caller, _ in traceback.walk_stack(frame))
        if "llvmlite.binding.executionengine" in modules:
            threading.Timer(0.02, _thread.interrupt_main).start()
        else:
            self._usual_handler(number, frame)
