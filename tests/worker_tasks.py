"""Tasks that a worker process can import."""

import os
import time


def run_task(parent_pid, marker_path, failure, index):
    """Return the index and the process. Until a worker has run a task, the parent waits for one."""
    if os.getpid() != parent_pid:
        marker_path.touch()
        print("noise on standard output")
        if failure == "exit":
            os._exit(1)
        if failure == "raise":
            raise ValueError("too hard")
    deadline = time.monotonic() + 60
    while index and not marker_path.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    return index, os.getpid()
