"""Says which backends a test of the suite is for. Without that it is for all."""

from collections.abc import Callable
from typing import TypeVar

TestT = TypeVar("TestT", bound=Callable[..., None])


def on(*backends: str) -> Callable[[TestT], TestT]:
    def mark(test: TestT) -> TestT:
        vars(test)["backends"] = backends
        return test

    return mark


with_physics = on("fast", "bullet", "serial")
on_a_cable = on("serial")
