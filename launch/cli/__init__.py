"""The `trundle` command."""

from trundle.launch.cli.commands import main

__all__ = ["main"]
