"""Trains Stable-Baselines3's PPO on our cart-pole in `fast`, then scores it in PyBullet too.

pip install ".[gymnasium,bullet]" stable-baselines3
python examples/outside_agent.py
"""

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import trundle.launch.gym

gymnasium.register_envs(trundle.launch.gym)
SETTINGS = {"train.trial_steps": 1000}


def make(name: str = "trundle/cartpole-v0") -> gymnasium.Env:
    return gymnasium.make(name, settings=SETTINGS)


def steps_survived(agent: PPO, name: str, greedy: bool = True, trials: int = 10) -> str:
    lengths = []
    with make(name) as env:
        for seed in range(1000, 1000 + trials):
            (observation, _), terminated, truncated = env.reset(seed=seed), False, False
            while not (terminated or truncated):
                action, _ = agent.predict(observation, deterministic=greedy)
                observation, _, terminated, truncated, info = env.step(action)
            lengths.append(info["steps"])
    return f"{np.mean(lengths):.0f} ± {np.std(lengths, ddof=1) / trials**0.5:.0f} steps survived"


if __name__ == "__main__":
    agent = PPO(
        "MlpPolicy", make_vec_env(make, 16), learning_rate=1e-3, n_steps=128, batch_size=256, seed=0
    )
    print("at random, in fast:  ", steps_survived(agent, "trundle/cartpole-v0", greedy=False))
    agent.learn(120_000)
    print("trained, in fast:    ", steps_survived(agent, "trundle/cartpole-v0"))
    print("trained, in PyBullet:", steps_survived(agent, "trundle/cartpole-bullet-v0"))
