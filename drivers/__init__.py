"""Serial devices, each with its protocol, driver and emulator; and the mock."""
