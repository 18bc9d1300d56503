"""Benchmarks

`make bench` measures every figure on this page and writes the page, so do not edit it.

| command | does |
|---|---|
| `make bench` | Installs the peers in an environment of their own, and runs every section |
| `make bench ONLY="rates learning"` | Runs and rewrites only the sections or parts named |
| `make bench QUICK=1` | Prints a small sample. It needs no peer but Gymnasium, and writes nothing |

A figure such as 1.30 ± 0.14 is a mean and its standard error, over seeds or repeated timings.
Timings vary by machine, so compare ratios. Nothing here ran on a physical robot.
"""

PARTS = ("peers", "speed", "learning")
