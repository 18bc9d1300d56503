"""Three rigs on one Arduino firmware, and an emulator of it."""
