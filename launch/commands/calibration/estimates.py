"""Turns fitted numbers into settings."""

from collections.abc import Mapping

from trundle.launch.commands.calibration.fitting import Fitted, Unknown
from trundle.launch.commands.calibration.procedure import Study
from trundle.launch.commands.calibration.result import Estimate, Verdict, verdict_on
from trundle.launch.commands.calibration.settings import setting
from trundle.launch.config.config import Config
from trundle.robot.ranges import Ranged, may_vary

NO_EVIDENCE = "These steps say too little of it."
UNSEEN = "Nothing that this robot senses tells it."


def estimates(config: Config, study: Study, fitted: Mapping[str, Fitted]) -> dict[str, Estimate]:
    """Account for every setting that was fitted, has a remark, or may be a range."""
    sections = {"robot": config.rig.body, "world": config.rig.world}
    ranged = [f"{name}.{key}" for name, part in sections.items() for key in may_vary(type(part))]
    found = {}
    for unknown in study.unknowns:
        if not unknown.is_a_setting:
            continue
        key, old = unknown.key, setting(config, unknown.key)
        verdict = verdict_on(unknown, fitted[key])
        steers_motors = key.startswith("serial.")  # A rough value is good only for a simulator.
        if verdict is Verdict.UNDETERMINED or (verdict is Verdict.ROUGH and steers_motors):
            found[key] = Estimate(Verdict.UNDETERMINED, old, old, remark=NO_EVIDENCE)
        else:
            new = _range(unknown, fitted[key]) if key in ranged else _rounded(fitted[key].value)
            value, margin = map(_rounded, fitted[key])
            value = 0.0 if value < margin / 20 else value  # The optimiser never quite gets there.
            found[key] = Estimate(verdict, old, new, value, margin, study.remarks.get(key, ""))
    for key in (*study.remarks, *ranged):
        old, remark = setting(config, key), study.remarks.get(key, UNSEEN)
        found.setdefault(key, Estimate(Verdict.UNDETERMINED, old, old, remark=remark))
    return found


def _range(unknown: Unknown, fitted: Fitted) -> Ranged:
    value, margin = fitted
    low, high = max(unknown.low, value - margin), min(unknown.high, value + margin)
    return _rounded(low), _rounded(high)


def _rounded(number: float) -> float:
    return float(f"{number:.4g}")
