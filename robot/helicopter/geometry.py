"""Vectors and rotations, as tuples, so that compiled code allocates nothing.

The world's axes are north, east and down. The body's are forward, right and down.
"""

import math

from trundle.robot.kernel import kernel, large_kernel

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w. It turns the body into the world.


@kernel
def plus(a: Vector, scale: float, b: Vector) -> Vector:
    """Return a + scale * b."""
    return a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]


@large_kernel
def compose(a: Quaternion, b: Quaternion) -> Quaternion:
    """Return Hamilton's product: the rotation a, and then b about the axes that a leaves."""
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


@kernel
def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


@large_kernel
def to_world(attitude: Quaternion, vector: Vector) -> Vector:
    (x, y, z, w), (a, b, c) = attitude, vector
    i, j, k = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i


@kernel
def to_body(attitude: Quaternion, vector: Vector) -> Vector:
    return to_world(inverse(attitude), vector)


@large_kernel
def turned(attitude: Quaternion, rates_rad_per_s: Vector, duration_s: float) -> Quaternion:
    """Return the attitude after turning steadily about the body's axes."""
    p, q, r = rates_rad_per_s
    rate = math.sqrt(p * p + q * q + r * r)
    half_rad = rate * duration_s / 2
    scale = math.sin(half_rad) / rate if rate else 0.0
    return compose(attitude, (scale * p, scale * q, scale * r, math.cos(half_rad)))


@large_kernel
def rates_between(before: Quaternion, after: Quaternion, duration_s: float) -> Vector:
    """Return the steady rates by which `turned` leads from one attitude to the other."""
    x, y, z, w = compose(inverse(before), after)
    sine = math.sqrt(x * x + y * y + z * z)
    scale = 2 * math.atan2(sine, w) / (sine * duration_s) if sine else 0.0
    return scale * x, scale * y, scale * z
