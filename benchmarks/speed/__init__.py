"""Speed

Rates are per CPU second, on one core.
"""

SECTIONS = ()
QUICK = ()
