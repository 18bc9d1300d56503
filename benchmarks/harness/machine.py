"""The hardware and the versions that a figure was measured with. It needs Linux."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("trundle", "numba", "numpy", "pybullet", "gymnasium")


def machine() -> str:
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())  # Not on ARM.
    processor = named[1] if named else platform.machine()
    cores = len(os.sched_getaffinity(0))
    memory_gb = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    versions = ", ".join(f"{library} {version(library)}" for library in LIBRARIES)
    return (
        f"{processor}, {cores} cores, {memory_gb:.0f} GB; "
        f"{platform.system()}, Python {platform.python_version()}, {versions}"
    )
