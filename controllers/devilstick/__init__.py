"""The devil stick's task, its baseline, and a learner that remembers its hits."""
