"""The person at the keyboard."""

import sys
from collections.abc import Callable
from typing import TypeVar

from trundle.robot.errors import InputError

T = TypeVar("T")

QUIT = ("quit", "q", "exit")
LONGEST_LINE = 200


class Left(Exception):
    """The person has had enough, or their input has ended."""


class Person:
    """Reads stdin and writes stdout. Override `say` and `answer` to play from a program."""

    def say(self, text: str) -> None:
        print(text, flush=True)

    def answer(self, prompt: str) -> str:
        """Return one line. Raise `EOFError` if there are no more."""
        if sys.stdin is None:  # It was closed before the program began.
            raise EOFError
        return input(prompt)

    def ask(self, prompt: str, understand: Callable[[str], T]) -> T:
        """Ask until `understand` takes the answer, which it gets trimmed and in lower case.

        It refuses one by raising `InputError`, whose message is shown.
        """
        while True:
            try:
                return understand(self._line(prompt))
            except InputError as refusal:
                self.say(str(refusal))

    def _line(self, prompt: str) -> str:
        try:
            line = self.answer(prompt).removeprefix("\N{BYTE ORDER MARK}").strip().lower()
        except EOFError:
            raise Left from None
        except UnicodeDecodeError:
            raise InputError("That is not plain text. Type it again.") from None
        if line in QUIT:
            raise Left
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"That is too long for a move. Type at most {LONGEST_LINE} characters."
            )
        return line
