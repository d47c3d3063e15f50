import os
import subprocess
import sys

import pytest

from classical import system_limits
from classical.parallel import worker_count

V2 = "0::/slurm/job/step", "1 0 0:1 / {}/v2 rw shared:4 - cgroup2 cgroup2 rw"
V1 = (
    "4:memory:/docker/x/job/step\n3:cpu,cpuacct:/docker/x/job\n0::/",
    "1 0 0:1 /docker/x {0}/memory rw - cgroup cgroup rw,memory\n"
    "2 0 0:2 /docker/x {0}/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
    "3 0 0:3 / {0}/other rw - tmpfs tmpfs rw",
)


@pytest.fixture
def mock_cgroups(tmp_path, monkeypatch):
    """Write the files of a process with 64 cores and of its cgroups."""
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    monkeypatch.setattr(system_limits, "_PROCESS_DIRECTORY", tmp_path)
    for name in ("_read_cgroup_core_limit", "_read_memory_limit"):
        monkeypatch.setattr(system_limits, name, getattr(system_limits, name).__wrapped__)

    def write_files(cgroup, mountinfo, files):
        files = files | {"cgroup": cgroup, "mountinfo": mountinfo.format(tmp_path)}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    return write_files


@pytest.mark.parametrize(
    ("hierarchy", "files"),
    [
        (
            V2,
            {
                "v2/slurm/job/step/memory.max": "max",
                "v2/slurm/job/memory.max": "1000",
                "v2/slurm/memory.max": "2000",
                "v2/slurm/other/memory.max": "10",
                "v2/slurm/job/step/cpu.max": "250000 100000",
                "v2/slurm/job/cpu.max": "max 100000",
            },
        ),
        (
            V1,
            {
                "memory/job/step/memory.limit_in_bytes": "9223372036854771712",
                "memory/job/memory.limit_in_bytes": "1000",
                "other/memory.limit_in_bytes": "10",
                "cpu/job/cpu.cfs_quota_us": "-1",
                "cpu/job/cpu.cfs_period_us": "100000",
                "cpu/cpu.cfs_quota_us": "300000",
                "cpu/cpu.cfs_period_us": "100000",
            },
        ),
    ],
    ids=["v2", "v1"],
)
def test_the_tightest_limit_of_the_enclosing_cgroups_applies(mock_cgroups, hierarchy, files):
    mock_cgroups(*hierarchy, files)
    assert system_limits.get_available_memory() == 1000
    assert (worker_count(None), worker_count(2), worker_count(8)) == (3, 2, 3)


def test_without_cgroups_every_core_is_available(mock_cgroups):
    assert worker_count(None) == 64


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_a_resource_limit_bounds_the_memory(limit):
    script = f"""
import resource
from classical.system_limits import get_available_memory
resource.setrlimit(resource.{limit}, (1 << 29, 1 << 29))
print(get_available_memory())
"""
    assert 1 << 28 < int(subprocess.check_output([sys.executable, "-c", script])) < 1 << 29
