"""Runs sections of the benchmarks, and writes each into docs/benchmarks.md as it finishes."""

import argparse
import os
import subprocess
import sys

from benchmarks.harness.sections import ROOT, Section, chosen

# No timing counts a linear algebra library's idle threads, or bytecode that is usually cached.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


def succeeds(section: Section, quick: bool) -> bool:
    """Run a section in a process of its own, so that none inherits another's state or crash."""
    command = [sys.executable, "-m", "benchmarks.harness.measure", section.name]
    if quick:
        command.append("--quick")
    return subprocess.run(command, cwd=ROOT, env=os.environ | ENVIRONMENT).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a section, or a folder of them")
    parser.add_argument("--quick", action="store_true", help="use small sizes, and write nothing")
    args = parser.parse_args()
    try:
        sections = chosen(args.names, args.quick)
    except ValueError as error:
        parser.error(str(error))
    failed = [section.name for section in sections if not succeeds(section, args.quick)]
    if failed:
        sys.exit(f"These sections failed, and keep their earlier figures: {' '.join(failed)}")


if __name__ == "__main__":
    main()
