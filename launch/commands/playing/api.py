"""Play against a controller."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from trundle.controllers.contract import Agent
from trundle.launch.commands.playing.match import Match, match_for
from trundle.launch.commands.playing.person import Left, Person
from trundle.launch.config.arguments import as_launch, as_path, as_policy, check_counts
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.tally import UNLIMITED, Goal, columns, tally
from trundle.launch.storage import run_folder
from trundle.launch.storage.policy import Policy, learned_by
from trundle.launch.wiring.agent import build_agent


@dataclass
class Played:
    points: list[float] = field(default_factory=list)  # The person's, in each finished game.
    run_dir: Path | None = None  # Holds the policy, if the controller learned from a game.

    def __str__(self) -> str:
        won, drawn, lost = (list(np.sign(self.points)).count(sign) for sign in (1, 0, -1))
        draws = f", drawn {drawn}" if drawn else ""
        return f"You have won {won}{draws} and lost {lost}."


def play(
    launch: Launch | str | Path,
    *,
    policy: Policy | str | Path | None = None,
    seed: int | None = None,
    out: str | Path | None = "runs",
    person: Person | None = None,
) -> Played:
    """Play one game after another, until the person leaves. Without a seed, each visit differs.

    A controller that learns from these games is saved after each, in a new folder under `out`.
    """
    check_counts(seed=(seed, 0))
    person, loaded = person or Person(), as_policy(policy)
    world_rng, controller_rng = np.random.default_rng(seed).spawn(2)
    config = configure(as_launch(launch), loaded)
    kind = match_for(config.rig)
    config, agent = _player(config, kind, loaded, controller_rng, person)
    learning = kind.learns and bool(learned_by(agent.controller))
    folder = as_path(out) if learning else None
    if folder:
        run_folder.check_writable(folder)

    match, counts = kind(config.rig, person, world_rng), tally(len(config.rig.measures))
    task, controller, _ = agent
    loop = Loop(match, task, controller, Unwatched(), counts, learning, trial_steps=UNLIMITED)
    played = Played()
    person.say(f"{kind.introduction}\nType quit to leave.")
    try:
        with suppress(Left):
            while True:
                _play_one_game(loop)
                if folder:
                    _save(played, folder, config, loop)
                played.points.append(match.conclude())
                person.say(f"{played}\n\nA new game.")
    finally:
        person.say(f"\n{played}")
        if played.run_dir:
            person.say(f"It has learned from these games. Go on with --policy {played.run_dir}")
    return played


def _player(
    config: Config,
    kind: type[Match],
    policy: Policy | None,
    rng: np.random.Generator,
    person: Person,
) -> tuple[Config, Agent]:
    agent = build_agent(config, rng)
    if policy:
        policy.teach(agent.controller)
    elif learned_by(agent.controller):
        if kind.substitute and not config.launch.controller:
            person.say(f"There is no --policy, so you play the built-in {kind.substitute}.")
            config = configure(replace(config.launch, controller=kind.substitute))
            return config, build_agent(config, rng)
        person.say("There is no --policy, so this learner knows nothing yet.")
    return config, agent


def _play_one_game(loop: Loop) -> None:
    loop.run(Goal(trials=loop.tally.trials() + 1))
    if loop.learning and (between_trials := getattr(loop.controller, "between_trials", None)):
        between_trials()


def _save(played: Played, out: Path, config: Config, loop: Loop) -> None:
    folder = played.run_dir or run_folder.create(out, f"{config.path.stem}-play", config.as_table())
    name, _, settings = config.controller
    learned = Policy(name, settings.as_table(), config.meaning(), learned_by(loop.controller))
    learned.save(folder / run_folder.POLICY)
    run_folder.write_trials(folder, columns(loop.tally, config.rig.measures))
    played.run_dir = folder
