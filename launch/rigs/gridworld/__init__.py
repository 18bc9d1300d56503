"""A grid world, where what is learned can be compared with the exact answer."""
