"""The Gymnasium loop's Q-learning on gymnax's cart-pole, inside `scan`.

Given LEARNERS and ROUNDS, it prints each round's steps per CPU second, of all learners together.
"""

import sys
import time

import gymnax
import jax
import jax.numpy as jnp
import numpy as np

EDGES = ([-0.8, 0.8], [-0.5, 0.5], np.radians([-6, -1, 0, 1, 6]), np.radians([-50, 50]))

jax.config.update("jax_threefry_partitionable", False)  # The quickest of its generators on a CPU.
env, params = gymnax.make("CartPole-v1")


def box(observation):
    index = 0
    for value, edges in zip(observation, EDGES, strict=True):
        index = index * (len(edges) + 1) + sum((value > edge).astype(int) for edge in edges)
    return index


def step(carry, drawn):
    q, state, before = carry
    key, chance = drawn
    action = jnp.where(chance < 0.1, chance < 0.05, q[before, 1] > q[before, 0]).astype(int)
    observation, state, _, failed, _, info = env.step(key, state, action, params)
    target = jnp.where(failed, -1.0, 0.99 * q[box(info["final_observation"])].max())
    q = q.at[before, action].add(0.1 * (target - q[before, action]))
    return (q, state, box(observation)), None


def learn(key, steps):
    start, world, choice = jax.random.split(key, 3)
    observation, state = env.reset(start, params)
    drawn = jax.random.split(world, steps), jax.random.uniform(choice, (steps,))
    (q, _, _), _ = jax.lax.scan(step, (jnp.zeros((162, 2)), state, box(observation)), drawn)
    return q


learners, rounds = map(int, sys.argv[1:])
steps = 200_000 if learners == 1 else 5000
keys = jax.random.split(jax.random.key(0), learners)
if learners == 1:
    compiled = jax.jit(lambda keys: learn(keys[0], steps))
else:
    compiled = jax.jit(jax.vmap(lambda key: learn(key, steps)))
assert compiled(keys).min() < -0.1, "it learned nothing"
for _ in range(rounds):
    started_s = time.process_time()
    compiled(keys).block_until_ready()
    print(learners * steps / (time.process_time() - started_s))
