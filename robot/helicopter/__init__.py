"""The helicopter: twelve errors from a flight pattern in, four sticks out."""
