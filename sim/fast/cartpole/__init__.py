"""The cart-pole by its equations."""
