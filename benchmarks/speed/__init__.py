"""Speed

Rates are decisions per CPU second. The compile cache is full, unless a table says otherwise.
"""

SECTIONS = (
    "throughput",
    "startup",
    "controllers",
    "backends",
    "commands",
    "reports",
    "sweeps",
    "scaling",
    "stops",
    "view",
)
QUICK = ("throughput", "startup")
