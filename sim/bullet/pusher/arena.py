"""A box-pusher's room in PyBullet: the ground, and a solid for each rectangle of the floor plan."""

import math
from enum import IntFlag

from trundle.robot.arrays import Floats
from trundle.robot.ranges import middle
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.bullet.client import BASE_LINK, Client
from trundle.sim.pusher.geometry import COS, HALF_X, HALF_Y, SIN, X, Y
from trundle.sim.pusher.room import Room

# Bullet puts a box's weight on the corners of its base, where friction resists turning far more
# than under an evenly loaded one. So a box stands on a smaller foot, whose corners lie at the mean
# radius of the whole base.
FOOT_PER_SIDE = math.sqrt(2) * (math.sqrt(2) + math.asinh(1)) / 6
SINK_M = 1e-5  # Whatever starts exactly on the ground has no contact yet, and falls for a step.

BOX_RGBA = (0.8, 0.6, 0.3, 1)
FIXTURE_RGBA = (0.45, 0.45, 0.5, 1)
GROUND_RGBA = (0.9, 0.9, 0.9, 1)
UNSEEN_RGBA = (0, 0, 0, 0)


class Layer(IntFlag):
    """Collision groups. Two links meet if either lists the other's layer."""

    RAY = 1  # Bullet's choice. A ray hits only what lists it.
    GROUND = 2
    FIXTURE = 4
    BOX = 8
    ROBOT = 16
    LID = 32


class Arena:
    """Boxes carry their weight at `push_height_m`, so low that no push or friction tips them."""

    def __init__(self, client: Client, room: Room, rects: Floats, robot_radius_m: float) -> None:
        self._client = client
        self._height_m = room.box_size_m / 4
        self.push_height_m = min(robot_radius_m, room.box_size_m) / 16
        client.setGravity(0, 0, -GRAVITY_M_PER_S2)
        self._ground = self._add_slab(room, Layer.GROUND, SINK_M - self._height_m, GROUND_RGBA)
        # A slippery lid just clear of the boxes, or a jam could squeeze a light one up and over.
        lid = self._add_slab(room, Layer.LID, self._height_m + self.push_height_m / 8, UNSEEN_RGBA)
        client.set_friction(lid, BASE_LINK, 0.0)
        self._boxes = {self._add_box(room): rect for rect in rects[: room.boxes]}
        self.solids = {*self._boxes, *map(self._add_fixture, rects[room.boxes :])}

    def set_friction(self, floor_friction: float, contact_friction: float) -> tuple[float, float]:
        """Return the coefficients that this gives to upright faces, and to the ground.

        Bullet multiplies those of two surfaces. So every face has the root of their friction, and
        the ground makes up the rest, which it could not do for a zero.
        """
        face = math.sqrt(max(contact_friction, 1e-6))
        for solid in self.solids:
            self._client.set_friction(solid, BASE_LINK, face)
        self._client.set_friction(self._ground, BASE_LINK, floor_friction / face)
        return face, floor_friction / face

    def weigh_boxes(self, mass_kg: float) -> None:
        for box in self._boxes:
            self._client.weigh(box, mass_kg)

    def is_box(self, solid: int) -> bool:
        return solid in self._boxes

    def place_boxes(self) -> None:
        """Put the boxes where the floor plan has them, at rest."""
        for box, rect in self._boxes.items():
            self._place(box, rect)
        self.wake_boxes()

    def wake_boxes(self) -> None:
        """A box that lies still falls asleep, and costs nothing until something comes near it."""
        client = self._client
        awake = client.ACTIVATION_STATE_WAKE_UP | client.ACTIVATION_STATE_ENABLE_SLEEPING
        for box in self._boxes:
            client.changeDynamics(box, BASE_LINK, activationState=awake)

    def locate_boxes(self) -> None:
        """Write where the boxes are into the floor plan."""
        for box, rect in self._boxes.items():
            x, y, angle = self._client.planar_pose(box)
            rect[X], rect[Y], rect[COS], rect[SIN] = x, y, math.cos(angle), math.sin(angle)

    def _add_slab(self, room: Room, layer: Layer, level_m: float, rgba: tuple[float, ...]) -> int:
        """Span the room with a slab that is as thick as a box, and begins at `level_m`."""
        slab = self._add_body(0.0, rgba, (room.length_m / 2, room.width_m / 2, self._height_m / 2))
        self._client.set_layers(slab, BASE_LINK, layer, Layer.BOX)
        # The solver is spared the lid and the front caster for as long as they ride clear.
        touching_m = self.push_height_m / 16
        self._client.changeDynamics(slab, BASE_LINK, contactProcessingThreshold=touching_m)
        self._client.place(slab, 0, 0, level_m + self.push_height_m, 0)
        return slab

    def _add_fixture(self, rect: Floats) -> int:
        half_sizes_m = (rect[HALF_X], rect[HALF_Y], self._height_m / 2)
        fixture = self._add_body(0.0, FIXTURE_RGBA, half_sizes_m)
        self._make_solid(fixture, Layer.FIXTURE)
        self._place(fixture, rect)
        return fixture

    def _add_box(self, room: Room) -> int:
        half_m = room.box_size_m / 2
        hull = (half_m, half_m, (self._height_m - self.push_height_m) / 2)
        foot = (FOOT_PER_SIDE * half_m, FOOT_PER_SIDE * half_m, self._height_m / 2)
        box = self._add_body(middle(room.box_mass_kg), BOX_RGBA, hull, foot)
        self._client.changeDynamics(box, BASE_LINK, linearDamping=0, angularDamping=0)
        self._make_solid(box, Layer.BOX)
        return box

    def _add_body(
        self, mass_kg: float, rgba: tuple[float, ...], *half_sizes_m: tuple[float, ...]
    ) -> int:
        """Add a body of concentric blocks, weighted low. Without mass it is fixed."""
        client = self._client
        blocks = [client.GEOM_BOX] * len(half_sizes_m)
        body: int = client.createMultiBody(
            mass_kg,
            client.createCollisionShapeArray(blocks, halfExtents=half_sizes_m),
            client.createVisualShape(client.GEOM_BOX, halfExtents=half_sizes_m[0], rgbaColor=rgba),
            baseInertialFramePosition=(0, 0, self.push_height_m - self._height_m / 2),
            # Plain rigid bodies cost less, but between two of them friction has no cone, and a
            # box of that kind wanders under a straight push.
            useMaximalCoordinates=mass_kg == 0,
        )
        return body

    def _make_solid(self, body: int, layer: Layer) -> None:
        self._client.set_layers(body, BASE_LINK, layer, Layer.RAY | Layer.BOX)

    def _place(self, solid: int, rect: Floats) -> None:
        angle_rad = math.atan2(rect[SIN], rect[COS])
        self._client.place(solid, rect[X], rect[Y], self.push_height_m, angle_rad)
