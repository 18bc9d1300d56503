"""Prints the steps per CPU second of the loop that a user would write without Trundle."""

import time
from bisect import bisect

import gymnasium
import numpy as np

EDGES = ([-0.8, 0.8], [-0.5, 0.5], list(np.radians([-6, -1, 0, 1, 6])), list(np.radians([-50, 50])))
STEPS = 150_000


def box(o):
    o = o.tolist()
    return (
        (bisect(EDGES[0], o[0]) * 3 + bisect(EDGES[1], o[1])) * 6 + bisect(EDGES[2], o[2])
    ) * 3 + bisect(EDGES[3], o[3])


if __name__ == "__main__":
    env, q, rng = gymnasium.make("CartPole-v1"), np.zeros((162, 2)), np.random.default_rng(0)
    s, start = box(env.reset(seed=0)[0]), time.process_time()
    for _ in range(STEPS):
        a = int(rng.integers(2)) if rng.random() < 0.1 else int(q[s].argmax())
        o, _, failed, cut, _ = env.step(a)
        after = box(o)
        q[s, a] += 0.1 * ((-1.0 if failed else 0.99 * q[after].max()) - q[s, a])
        s = box(env.reset()[0]) if failed or cut else after
    print(STEPS / (time.process_time() - start))
