"""Watches a robot's steps, for the step log and the status line."""

import time
from textwrap import wrap
from typing import Any, Protocol

from trundle.controllers import Transition
from trundle.launch.loop.tally import Tally
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage.messages import Driver
from trundle.launch.wiring.backends import Connection

WIDTH = 79
HEALTH_PERIOD_S = 1.0


class Log(Protocol):
    def add(self, topic: str, message: dict[str, Any]) -> None: ...

    def close(self) -> None: ...


class Journal:
    def __init__(
        self,
        log: Log | None,
        rig: Rig,
        connection: Connection,
        behaviours: tuple[str, ...],
        tally: Tally,
    ) -> None:
        self.driver: Driver | None = None  # Set by the guard.
        self._log = log
        self._rig = rig
        self._connection = connection
        self._behaviours = behaviours
        self._tally = tally
        self._last: Transition[Any, Any] | None = None
        self._reading: Any = None
        self._health: dict[str, float] = {}
        self._health_logged_s = time.monotonic()

    def began(self, observation: Any) -> None:
        self._reading = self._connection.robot.read()
        if self._log:
            self._add("start", self._world())

    def stepped(self, requested: Any, transition: Transition[Any, Any]) -> None:
        robot = self._connection.robot
        self._last, self._reading, self._health = transition, robot.read(), robot.health()
        if not self._log:
            return
        decision = {
            "driver": self.driver,
            "behaviour": self._behaviour(transition.before),
            "requested": requested,
            "applied": transition.action,
            "reward": transition.reward,
            "failed": transition.failed,
        }
        self._add("step", decision | self._world())
        if time.monotonic() - self._health_logged_s >= HEALTH_PERIOD_S:
            self._health_logged_s = time.monotonic()
            self._add("health", {"health": self._health})

    def event(self, kind: str, detail: str = "") -> None:
        self._add("event", {"kind": kind, "detail": detail, "health": self._health})

    def close(self) -> None:
        if self._log:
            self._log.close()

    def line(self) -> str:
        """Return the last decision and, below it, the health counters that are not zero."""
        if self._last is None:
            return "starting"
        behaviour = self._behaviour(self._last.before) or ""
        action = self._rig.action_name(self._last.action)
        health = [f"{name}={round(value, 3):.10g}" for name, value in self._health.items() if value]
        driver = f"  [{self.driver}]" if self.driver else ""
        decision = f"{behaviour:<9} {action:<8} {self._reading}{driver}"
        return "\n".join([decision, *wrap(" ".join(health), WIDTH)])

    def _behaviour(self, observation: Any) -> str | None:
        return self._behaviours[observation.behaviour] if self._behaviours else None

    def _world(self) -> dict[str, Any]:
        scene = self._connection.scene or self._connection.model
        truth = self._rig.truth(scene) if scene else None
        return {"reading": self._reading._asdict(), "truth": truth}

    def _add(self, topic: str, message: dict[str, Any]) -> None:
        if self._log:
            counts = {"trial": self._tally.trials() + 1, "step": self._tally.steps()}
            self._log.add(topic, counts | message)
