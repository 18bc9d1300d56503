"""The live view. The run takes snapshots, and another process, in `server/`, draws and serves them.

That process imports this file, so it stays empty.
"""
