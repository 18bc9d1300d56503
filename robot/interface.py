"""The interface of every rig on every backend, and the life cycle that keeps its motors safe."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Any, Generic, Protocol, Self, TypeVar

from trundle.robot.errors import Halted, InputError, NotArmedError, RobotFault, clean_up

ReadingT = TypeVar("ReadingT")
ReadingT_co = TypeVar("ReadingT_co", covariant=True)
T = TypeVar("T")


class World(Protocol[ReadingT_co]):
    """What a control loop needs. A `Robot` is one, and so is a compiled model."""

    def reset(self) -> ReadingT_co:
        """Begin a trial. A simulator lays out a fresh start; hardware stays where it is."""

    def read(self) -> ReadingT_co:
        """Return the latest reading again."""

    def step(self, action: Any) -> ReadingT_co:
        """Act, wait for the action to end, and return what is sensed after it."""

    def measures(self) -> tuple[float, ...]:
        """Return the trial's outcomes so far. They may use truth that no sensor gives."""


class Robot(ABC, Generic[ReadingT]):
    """A world with motors. It starts disarmed, and any error disarms it until the next `arm`."""

    def __init__(self) -> None:
        self._armed = False
        self._may_be_powered = False
        self._halted = False
        self._closed = False
        self._busy = Lock()
        self.on_request: Callable[[str], None] = lambda request: None  # Tells the operator.
        self.before_trial: Callable[[], None] = lambda: None  # Lets an emulator's world change.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        clean_up(self.close, after=error)

    @property
    def armed(self) -> bool:
        return self._armed

    def arm(self) -> None:
        """Let the motors run, from rest."""
        self._halted = False
        self._guarded(self._switch_on)

    def disarm(self) -> None:
        """Switch the motors off. Raises `RobotFault` if the robot does not confirm it."""
        with self._busy:
            self._switch_off()

    def halt(self) -> None:
        """Disarm now, or at the next tick of a move. Safe in a signal handler or another thread."""
        self._halted = True
        if self._busy.acquire(blocking=False):
            with suppress(RobotFault):  # `close` tries again, and reports.
                self._switch_off()
            self._busy.release()

    def close(self) -> None:
        """Switch the motors off and let go of the device. Closing twice is harmless."""
        with self._busy:
            if not self._closed:
                self._closed = True
                try:
                    clean_up(self._switch_off, self._close)
                finally:
                    self._may_be_powered = False

    def reset(self) -> ReadingT:
        """Begin a trial. Only an armed cart-pole moves under power, to centre itself."""
        self._guarded(self.before_trial)
        return self._guarded(self._reset)

    def step(self, action: Any) -> ReadingT:
        """Act, wait for the action to end, and return what is sensed after it."""
        return self._powered(self._step, action)

    def idle(self) -> None:
        """Stand still for one tick, keeping the link alive."""
        self._guarded(self._idle)

    def health(self) -> dict[str, float]:
        """Return counters of timing and link quality."""
        return {}

    @abstractmethod
    def read(self) -> ReadingT: ...

    @abstractmethod
    def measures(self) -> tuple[float, ...]: ...

    @abstractmethod
    def _reset(self) -> ReadingT: ...

    @abstractmethod
    def _step(self, action: Any) -> ReadingT: ...

    @abstractmethod
    def _idle(self) -> None: ...

    @abstractmethod
    def _enable(self) -> None: ...

    @abstractmethod
    def _disable(self) -> None: ...

    @abstractmethod
    def _close(self) -> None: ...

    def _check_not_halted(self) -> None:
        if self._halted:
            raise Halted("the robot was halted. Call arm() to go on.")

    def _powered(self, work: Callable[..., T], *args: Any) -> T:
        if not self._armed and not self._closed:
            self._check_not_halted()
            raise NotArmedError("the robot is disarmed. Call arm() first.")
        return self._guarded(work, *args)

    def _guarded(self, work: Callable[..., T], *args: Any) -> T:
        with self._busy:
            if self._closed:
                raise NotArmedError("the robot is closed. Open it again.")
            try:
                result = work(*args)
            except BaseException as error:
                clean_up(self._switch_off, after=error)
                raise
        if self._halted:  # The halt came too late for `work` to see it.
            self.halt()
        return result

    def _switch_on(self) -> None:
        self._may_be_powered = True
        self._enable()
        self._armed = True

    def _switch_off(self) -> None:
        self._armed = False
        if self._may_be_powered:
            self._disable()
            self._may_be_powered = False


def checked_action(action: Any, actions: int) -> int:
    """Return the number of an action, or refuse anything that is not one."""
    with suppress(TypeError):
        if 0 <= (number := operator.index(action)) < actions:
            return number
    raise InputError(f"{action!r} is not an action. Give an integer from 0 to {actions - 1}.")
