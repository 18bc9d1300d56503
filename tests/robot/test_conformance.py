"""The shipped conformance suite, on every backend, rig and driver, and on very different bodies."""

from trundle.launch import Launch
from trundle.launch.commands.workshop.probe import serial_launches
from trundle.launch.testing.conformance import conformance

SMALL = {
    "robot": {"radius_m": 0.08, "mass_kg": 1.0, "drive_force_n": 4.0, "step_m": 0.06},
    "robot.near_m": 0.25,
    "robot.far_m": 0.5,
    "world": {"length_m": 3.0, "width_m": 2.0, "boxes": 6, "box_size_m": 0.2, "box_mass_kg": 0.3},
    "world.floor_friction": 0.7,
    "world.wall_margin_m": 0.3,
    "world.obstacles": [{"x_m": 0.6, "y_m": 0, "length_m": 0.5, "width_m": 0.1, "angle_deg": 30}],
}

TestPusherFast = conformance("pusher")
TestPusherBullet = conformance(Launch("pusher", "bullet"))
TestPusherMock = conformance(Launch("pusher", "mock"))
TestSmallPusherFast = conformance(Launch("pusher", "fast", settings=SMALL))
TestSmallPusherBullet = conformance(Launch("pusher", "bullet", settings=SMALL))
TestPioneerFast = conformance(Launch("pusher-pioneer", "fast"))
TestPioneerBullet = conformance(Launch("pusher-pioneer", "bullet"))

for rig in ("cartpole", "stumpy"):
    for backend in ("fast", "bullet", "mock"):
        globals()[f"Test_{rig}_{backend}"] = conformance(Launch(rig, backend))

for name in serial_launches():
    globals()[f"Test_{name.replace('-', '_')}_serial"] = conformance(name)
