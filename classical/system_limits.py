"""The cores and memory that this process may use, within its cgroups and resource limits.

Containers and cluster schedulers put a process in a nested cgroup. A limit on that cgroup, or on
any of its ancestors, applies.
"""

import functools
import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS_DIRECTORY = Path("/proc/self")


def count_available_cores() -> int:
    """Count the cores that the affinity mask and the CPU quotas allow."""
    return min(os.process_cpu_count() or 1, _read_cgroup_core_limit())


def get_available_memory() -> int:
    """Return the bytes that physical memory, the cgroups and the resource limits allow."""
    return min(_read_memory_limit(), get_free_address_space())


def get_free_address_space() -> int:
    """Return the bytes that can still be mapped under `ulimit -v` and `ulimit -d`."""
    free_bytes = sys.maxsize
    if sys.platform == "linux":
        import psutil

        process = psutil.Process()
        for resource, usage in ((psutil.RLIMIT_AS, "vms"), (psutil.RLIMIT_DATA, "data")):
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                free_bytes = min(free_bytes, limit - getattr(process.memory_info(), usage))
    return max(0, free_bytes)


@functools.cache
def _read_cgroup_core_limit() -> int:
    quotas = _read_cgroup_values("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return min((math.ceil(quota / period) for quota, period in quotas), default=sys.maxsize)


@functools.cache
def _read_memory_limit() -> int:
    import psutil

    physical_bytes: int = psutil.virtual_memory().total
    limits = _read_cgroup_values("memory", ["memory.max"], ["memory.limit_in_bytes"])
    return min([physical_bytes, *(limit for (limit,) in limits)])


def _read_cgroup_values(
    controller: str, v2_files: list[str], v1_files: list[str]
) -> Iterator[list[int]]:
    """Yield the integers in these files, for each enclosing cgroup that sets a limit."""
    for directory in _find_cgroup_directories(controller):
        for files in (v2_files, v1_files):
            # A cgroup without a limit has no such file, or has "max" (v2) or -1 (v1) in it.
            with suppress(OSError, ValueError):
                text = " ".join((directory / name).read_text() for name in files)
                values = [int(word) for word in text.split()]
                if min(values) > 0:
                    yield values


def _find_cgroup_directories(controller: str) -> Iterator[Path]:
    """Yield the directories of this process's cgroups and their ancestors, as in cgroups(7)."""
    cgroup_paths = {}
    for line in _read_process_lines("cgroup"):
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            cgroup_paths["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    for line in _read_process_lines("mountinfo"):
        mount, _, filesystem = line.partition(" - ")
        mount_root, mount_point = mount.split(" ")[3:5]
        filesystem_type, *_, options = filesystem.split(" ")
        cgroup_path = cgroup_paths.get(filesystem_type)
        has_controller = filesystem_type == "cgroup2" or controller in options.split(",")
        if cgroup_path and has_controller and cgroup_path.is_relative_to(mount_root):
            relative_path = cgroup_path.relative_to(mount_root)
            yield from (Path(mount_point, path) for path in (relative_path, *relative_path.parents))


def _read_process_lines(name: str) -> list[str]:
    try:
        return list(map(os.fsdecode, (_PROCESS_DIRECTORY / name).read_bytes().splitlines()))
    except OSError:  # Only Linux has these files.
        return []
