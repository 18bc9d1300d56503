"""What may be wrong with any robot: delay, weak motors and coarse or noisy sensors."""
