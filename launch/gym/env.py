"""Any rig, on any backend, as a Gymnasium environment."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from numpy.typing import NDArray

from trundle.launch.config.config import configure
from trundle.launch.config.launch import Launch
from trundle.launch.gym.adapter import Adapter
from trundle.launch.gym.episode import Episode
from trundle.launch.gym.hookup import Hookup
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.raster import raster
from trundle.robot.errors import InputError, clean_up, unknown
from trundle.robot.kernel import native

if TYPE_CHECKING:
    from trundle.launch.gym.window import Window

Info = dict[str, Any]
DRAWING_S = 0.1  # Allowed for one frame in a window.


class RigEnv(gymnasium.Env[Any, Any]):
    """Rewards and failure are the task's. Motors run from `reset` to the end of the episode.

    The first six arguments are those of `Launch`. A real robot needs `yes=True`. `observation` is
    "vector" or "state"; the default is the first of those that the rig has.
    """

    metadata: Info = {"render_modes": ["human", "rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        launch: str | Path,
        backend: str = "",
        port: str | None = None,
        settings: Mapping[str, Any] | None = None,
        realtime: bool = False,
        gui: bool = False,
        yes: bool = False,
        observation: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        wanted = Launch(launch, backend, port, settings=settings or {}, realtime=realtime, gui=gui)
        self.config = config = configure(wanted)
        if wanted.on_hardware and yes is not True:
            raise InputError(
                f"the robot on {port} would move at reset(). Clear its way, then pass yes=True. "
                f"Its limits are: {config.describe_limits()}."
            )
        rig = config.rig
        self.adapter = adapter = Adapter(config, observation)
        self.action_space, self._checked = adapter.actions.space, adapter.actions.checked
        self.observation_space, _, self._observed = adapter.observations
        self._game, self._pictures = adapter.game, rig.pictures(rig)
        draws = rig.pictures.sketch is not Pictures.sketch
        self.metadata = {
            "render_modes": list(self.metadata["render_modes"]) if draws else [],
            "render_fps": 1 / rig.decision_s(),
        }
        self.render_mode = self._checked_mode(render_mode)
        self._hookup: Hookup | None = None
        self._episode: Episode
        self._window: Window | None = None
        self._legal: Sequence[int] = ()
        self._running = self._closed = False
        self._plain = not (self._game or wanted.on_hardware or render_mode == "human")

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Begin an episode. A seed builds a simulator afresh; a real robot stays as it is."""
        if self._closed:
            raise ClosedEnvironmentError("the environment is closed. Make a new one.")
        super().reset(seed=seed)
        try:
            if self._hookup is None or (seed is not None and not self.config.launch.on_hardware):
                self._connect(int(self.np_random.integers(2**63)) if seed is None else seed)
            assert self._hookup
            self._hookup.arm()
            self._episode.reset()
            self._running = True
            if self.render_mode == "human":
                self.render()
            return self._observed(), self._moves()
        except BaseException as error:
            clean_up(self._stop, after=error)
            raise

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if not self._running:
            raise ResetNeeded("no episode is under way. Call reset() first.")
        try:
            if not self._plain:
                return self._attended_step(self._checked(action))
            reward, terminated, truncated = self._episode.step(self._checked(action))
            info = self._end() if terminated or truncated else {}
            return self._observed(), reward, terminated, truncated, info
        except BaseException as error:
            clean_up(self._stop, after=error)
            raise

    def action_masks(self) -> NDArray[np.int8]:
        """Return 1 for each legal move of a game, under the name that sb3-contrib calls."""
        if not self._game:
            raise InputError("every action of this rig is always legal, so it has no mask.")
        mask: NDArray[np.int8] = self._moves()["action_mask"]
        return mask

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return self._frame()
        if self.render_mode == "human":
            if self._window is None:
                from trundle.launch.gym.window import Window  # matplotlib is slow to import.

                period_s = 0.0 if self.config.launch.in_real_time else self.config.rig.decision_s()
                self._window = Window(self.config.path.stem, self._frame(), period_s)
            if self._window.is_open:
                self._window.show(self._frame())
        return None

    def close(self) -> None:
        self._running, self._closed = False, True
        held = self._hookup, self._window
        self._hookup = self._window = None
        clean_up(*(thing.close for thing in held if thing))

    def _checked_mode(self, mode: str | None) -> str | None:
        modes, launch = self.metadata["render_modes"], self.config.launch
        if launch.in_real_time and self.config.rig.decision_s() < DRAWING_S:
            if mode == "human":
                raise InputError(
                    f"drawing a window would make this {self.config.rig.name} miss its deadlines. "
                    "Drop render_mode."
                )
            modes[:] = [each for each in modes if each != "human"]
        if mode is not None and mode not in modes:
            raise InputError(unknown("render_mode", mode, modes))
        return mode

    def _connect(self, seed: int) -> None:
        old, self._hookup = self._hookup, None
        if old:
            old.close()
        self._hookup = hookup = Hookup(self.config, seed)
        episode = self.adapter.episode(hookup.world)
        # Above a robot it stays Python: it is quick enough, and no step waits for the compiler.
        self._episode = episode if hookup.model is None else native(episode)

    def _attended_step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Take a step that has more to it: a game's rules, a real robot's time, or a window."""
        assert self._hookup
        if self._game and action not in self._legal:
            reward, terminated, truncated, info = self._game.forfeit, True, False, {"illegal": True}
        else:
            (reward, terminated, truncated), info = self._episode.step(action), {}
            truncated = truncated or (self._hookup.out_of_time() and not terminated)
        ending = self._end() if terminated or truncated else {}
        if self.render_mode == "human":
            self.render()
        return self._observed(), reward, terminated, truncated, self._moves() | info | ending

    def _moves(self) -> Info:
        """Note which moves of a game are legal now, and return what `info` says of them."""
        if not self._game:
            return {}
        reading = self._reading()
        self._legal = self._game.legal(reading)
        mask = np.zeros(self._game.moves, np.int8)
        for move in self._legal:
            mask[move] = 1
        return {"action_mask": mask, **self._game.info(reading)}

    def _end(self) -> Info:
        """Stop the motors, and return what the episode came to."""
        assert self._hookup
        self._stop()
        # An examiner's marks come last, and an outside agent has none.
        info = dict(zip(self.config.rig.measures, self._hookup.world.measures(), strict=False))
        return info | {"steps": self._episode.steps.item()}

    def _stop(self) -> None:
        self._running = False
        if self._hookup:
            self._hookup.disarm()

    def _reading(self) -> Any:
        if not self._hookup:
            raise ResetNeeded("no episode has begun. Call reset() first.")
        return self._episode.read()

    def _frame(self) -> NDArray[np.uint8]:
        reading = self._reading()
        assert self._hookup
        sketch = self._pictures.sketch(reading, self._hookup.truth())
        if sketch is None:
            raise InputError(f"{self.config.rig.name} has no picture here. Drop render_mode.")
        return raster(sketch)
