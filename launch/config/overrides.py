"""A launch once more, with some settings changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from trundle.launch.config import tables
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch


def overridden(launch: Launch, settings: Mapping[str, Any]) -> Config:
    """Configure the launch with these settings on top of its own."""
    on_top = tables.merged(tables.nested(launch.settings), tables.nested(settings))
    return configure(replace(launch, settings=on_top))
