"""Games and textbook worlds. They run only in `fast`, and have no robot."""
