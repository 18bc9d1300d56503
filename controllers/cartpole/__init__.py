"""The cart-pole's task, and the controllers that are its own."""
