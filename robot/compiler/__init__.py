"""The numba machinery behind `trundle.robot.kernel`.

It leans on numba's internals, so pyproject.toml admits only the releases that it has run on.
"""
