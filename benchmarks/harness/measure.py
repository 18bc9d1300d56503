"""Runs one section in this process: `python -m benchmarks.harness.measure NAME [--quick]`."""

import sys
import time
import warnings
from importlib import import_module

from benchmarks.harness import page
from benchmarks.harness.machine import machine
from benchmarks.harness.sections import chosen


def measure(name: str, quick: bool) -> None:
    (section,) = chosen([name], quick)
    module = import_module(section.module)
    title, method = page.title_and_text(module)
    print(f"\n### {title} ({name})\n", flush=True)
    measured_on = machine()  # Before the section, which may hold itself to one core.
    started_s, blocks = time.monotonic(), [method]
    for table in module.tables(quick):
        blocks.append(str(table))
        print(blocks[-1], end="\n\n", flush=True)
    took_s = time.monotonic() - started_s
    print(f"{name} took {took_s:.0f} s.", flush=True)
    if not quick:
        blocks.append(f"<sub>`make bench ONLY={name}`, {took_s:,.0f} s</sub>")
        page.rewrite(page.PAGE, page.Entry(name, measured_on, title, "\n\n".join(blocks)))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "A worker was restarted")  # loky takes compiling for a leak.
    measure(sys.argv[1], "--quick" in sys.argv)
