"""Tasks, behaviours and learners. Nothing here does I/O."""

from trundle.controllers.contract import Controller, Ending, Numbered, Problem, Task, Transition

__all__ = ["Controller", "Ending", "Numbered", "Problem", "Task", "Transition"]
