"""The `trundle` command."""

from trundle.launch.cli.app import main

__all__ = ["main"]
