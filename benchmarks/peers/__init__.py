"""Beside the peers

Every peer is run here, in the same run as Trundle. Their programs are in
[benchmarks/peers/](../benchmarks/peers/).
"""

SECTIONS = ("rates", "trials")
QUICK = ("rates", "trials")
