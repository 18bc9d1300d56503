"""The cart-pole's track and flaws, which both simulators share."""
