"""Gathers runs into one page. A part that cannot be made leaves a note in its place."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import tomli_w
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from trundle.launch.reports.baselines import Baseline, measure, saved_baselines
from trundle.launch.reports.charts import chart
from trundle.launch.reports.curves import BAND_PERCENTILES, draw_curve
from trundle.launch.reports.groups import grouped
from trundle.launch.reports.logged import ends_of
from trundle.launch.reports.packing import packed
from trundle.launch.reports.reels import Reel, frame_s
from trundle.launch.reports.saved import SavedRun
from trundle.launch.reports.sections import Sections
from trundle.launch.reports.trust import Setting
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage import run_folder
from trundle.robot.errors import TrundleError

T = TypeVar("T")

MOST_REELS = 4


class Pages:
    """What the pages of some runs share is made once: the table, the baselines and the curve."""

    def __init__(
        self,
        runs: Sequence[SavedRun],
        setting_of: Callable[[Path], Setting],
        say: Callable[[str], None],
        trials: int | None = None,
    ) -> None:
        self._runs, self._setting_of, self._say = runs, setting_of, say
        self._groups = groups = grouped(runs)
        self._group_of = {run.folder: group for group in groups for run in group.runs}
        setting = self._setting(runs[0])
        self._score = setting.rig.outcomes[0]
        progress = setting.rig.pictures.progress if runs[0].trained else None
        self._followed = progress or self._score
        self._notes: list[str] = []
        self.baselines = self._tried("baselines", lambda: self._baselines(trials)) or []
        draw = partial(draw_curve, groups=groups, baselines=self.baselines, outcome=self._followed)
        self.curve = self._tried("curve", lambda: chart(draw))
        self._shared_notes = self._notes

    def page(self, run: SavedRun, detailed: bool = True) -> bytes:
        """Return this run's page, among the others. Its details take most of the time."""
        self._notes = list(self._shared_notes)
        setting, log_path = self._setting(run), run.folder / run_folder.STEPS
        log = self._tried("step log", lambda: ends_of(log_path)) if log_path.exists() else None
        reels = learned = unvisited = None
        if detailed and (sections := self._sections(run)):
            alone = len(self._groups) == 1
            reels = self._tried("replay", lambda: sections.reels(log) if alone else self._rivals())
            learned = self._tried("picture of what was learned", sections.learned)
            unvisited = self._tried("states never visited", sections.unvisited)
        html = _template().render(
            run=run,
            runs=self._runs,
            groups=self._groups,
            group=self._group_of[run.folder],
            score=self._score,
            trained_elsewhere=_trained_elsewhere(setting.rig),
            followed=self._followed,
            band=BAND_PERCENTILES,
            baselines=self.baselines,
            curve=self.curve,
            player=self._tried("replay", lambda: _player(setting, reels or [])),
            learned=learned,
            unvisited=unvisited,
            log=bool(log),
            periods_s=log.periods_s() if log else {},
            events=log.events() if log else [],
            health=run.summary.health or (log.health() if log else {}),
            detailed=detailed,
            withheld=setting.withheld,
            notes=self._notes,
            launch=tomli_w.dumps(run.table, multiline_strings=True),
        )
        return html.encode(errors="replace")  # A folder's name may not be valid Unicode.

    def _baselines(self, trials: int | None) -> list[Baseline]:
        first = self._runs[0]
        if not trials and (kept := saved_baselines(first.folder)):
            return kept
        config = self._setting(first).config
        return measure(config, trials) if config else []

    def _setting(self, run: SavedRun) -> Setting:
        return self._setting_of(self._group_of[run.folder].runs[0].folder)

    def _sections(self, run: SavedRun) -> Sections | None:
        _, config, withheld = self._setting(run)
        return Sections(run, config, self._say) if config and not withheld else None

    def _rivals(self) -> list[Reel]:
        return [
            Reel(group.label, sections.final_frames())
            for group in self._groups[:MOST_REELS]
            if (sections := self._sections(group.runs[0]))
        ]

    def _tried(self, part: str, make: Callable[[], T]) -> T | None:
        try:
            # As plain Python, numpy warns of infinities that compiled code passes over.
            with warnings.catch_warnings(action="ignore"):
                return make()
        except Exception as error:  # A user's own class may raise anything.
            cause = str(error) if isinstance(error, TrundleError) else repr(error)
            self._notes.append(f"The report lacks its {part}: {cause}")
            self._say(self._notes[-1])
            return None


def _trained_elsewhere(rig: Rig | type[Rig]) -> bool:
    kind = rig if isinstance(rig, type) else type(rig)
    return kind.training_model is not Rig.training_model


def _player(setting: Setting, reels: Sequence[Reel]) -> dict[str, Any] | None:
    if not (setting.config and any(reel.frames for reel in reels)):
        return None
    rig = setting.config.rig
    shown = [packed(reel) for reel in reels if reel.frames]
    return {"frame_s": frame_s(rig), "actions": rig.actions, "reels": shown}


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = lambda data: "data:image/png;base64," + b64encode(data).decode()
    environment.filters["commas"] = lambda number: "" if number is None else f"{number:,.10g}"
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html")
