"""The box-pusher's room and flaws, which both simulators share."""
