"""The box-pusher's task, behaviours and controllers."""

from trundle.controllers.pusher.task import Observation

__all__ = ["Observation"]
