"""Train the box-pusher in the fast model, run it in PyBullet, and draw what happened."""

from itertools import groupby
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from rich.console import Console
from rich.table import Table

from trundle.launch import Launch, Result, read_log, run, train
from trundle.robot.pusher import Body
from trundle.sim.pusher.room import Room

OUT = Path("runs")
CURVE_STEPS = (25, 50, 100, 200, 400, 700, 1000, 1500, 2000)
CURVE_SEEDS = 10
BULLET_TRIALS = 30
COLOURS = {"learned": "C0", "hand-coded": "C2", "random": "C3"}


def main() -> None:
    console = Console()
    console.print("Training in the fast model.")
    trained = train("pusher", out=OUT)
    results = {}
    for name in COLOURS:
        console.print(f"Scoring {name} in the fast model and in PyBullet.")
        controller, policy = (None, trained.policy) if name == "learned" else (name, None)
        results[name] = (
            run(Launch("pusher", "fast", controller=controller), policy=policy, out=None),
            run(
                Launch("pusher", "bullet", controller=controller),
                policy=policy,
                trials=BULLET_TRIALS,
                out=trained.run_dir,
                report=False,
            ),
        )

    table = Table("", "fast", "PyBullet", title="Metres of box path per 100 decisions")
    table.min_width = len(table.title)
    for name, pair in results.items():
        scores = [result.outcomes["score"] for result in pair]
        table.add_row(name, *(f"{mean:.2f} ± {error:.2f}" for mean, error, _ in scores))
    console.print(table)

    figure = Figure(figsize=(12, 8), layout="constrained")
    axes = figure.subplot_mosaic([["curve"] * 3, list(COLOURS)], height_ratios=[3, 4])
    draw_curve(axes["curve"], {name: fast for name, (fast, _) in results.items()})
    for name, (_, bullet) in results.items():
        draw_paths(axes[name], name, bullet)
    figure.legend(*axes["learned"].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(picture := trained.run_dir / "demo.png")
    print(f"Policy:  {trained.policy}\nPicture: {picture}")
    print(f"Report:  {trained.run_dir / 'report.html'}")


def draw_curve(axes: Axes, fast: dict[str, Result]) -> None:
    scores = np.array(
        [
            [train("pusher", steps=steps, seed=seed, out=None).score for steps in CURVE_STEPS]
            for seed in range(CURVE_SEEDS)
        ]
    )
    mean, error = scores.mean(axis=0), scores.std(axis=0, ddof=1) / np.sqrt(CURVE_SEEDS)
    label = f"learned: mean and standard error of {CURVE_SEEDS} seeds"
    axes.plot(CURVE_STEPS, mean, ".-", color=COLOURS["learned"], label=label)
    axes.fill_between(CURVE_STEPS, mean - error, mean + error, color=COLOURS["learned"], alpha=0.2)
    for name in ("hand-coded", "random"):
        axes.axhline(fast[name].score, color=COLOURS[name], linestyle="--", label=name)
    axes.set(title="Frozen policy in the fast model", xlim=(0, None), ylim=(0, None))
    axes.set(xlabel="decisions of training", ylabel="metres of box path per 100 decisions")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.06))


def draw_paths(axes: Axes, name: str, result: Result) -> None:
    """Draw the trial with the middle score, from the step log."""
    messages = (message for _, message in read_log(result.run_dir / "steps.mcap"))
    with_truth = (message for message in messages if "truth" in message)
    trials = [list(trial) for _, trial in groupby(with_truth, lambda message: message["trial"])]
    middle = np.argsort(result.history["path_m"])[len(trials) // 2]
    robot = np.array([message["truth"]["robot"] for message in trials[middle]])
    boxes = np.array([message["truth"]["boxes"] for message in trials[middle]])

    room, size_m = Room(), Room().box_size_m
    for box, path in enumerate(boxes.swapaxes(0, 1)):
        hide = "_" if box else ""  # A legend leaves out labels that begin so.
        for (x, y, angle), label, style in (
            (path[0], "box at the start", {"fill": False, "linestyle": ":"}),
            (path[-1], "box at the end", {"color": "tan"}),
        ):
            corner = (x - size_m / 2, y - size_m / 2)
            turn = {"angle": np.degrees(angle), "rotation_point": "center"}
            axes.add_patch(Rectangle(corner, size_m, size_m, label=hide + label, **turn, **style))
        axes.plot(*path.T[:2], color="saddlebrown", linewidth=2.5, label=hide + "box's path")
    axes.plot(*robot.T[:2], color="grey", linewidth=1, label="robot's path")
    axes.add_patch(Circle(robot[-1, :2], Body().radius_m, color="grey", label="robot at the end"))
    axes.set(
        title=f"{name}: median PyBullet trial, {result.history['path_m'][middle]:.1f} m",
        xlim=(-room.length_m / 2, room.length_m / 2),
        ylim=(-room.width_m / 2, room.width_m / 2),
        aspect="equal",
        xlabel="metres",
    )


if __name__ == "__main__":
    main()
