"""Train MENACE and backgammon, and draw what they learned as docs/images/RIG.png.

python docs/images/learned.py
"""

from pathlib import Path

from matplotlib.figure import Figure

from trundle.launch import Launch, train
from trundle.launch.config.config import configure
from trundle.launch.reports.charts import chart
from trundle.launch.reports.rollout import rollout

SEED = 0
LAUNCHES = (Launch("menace", settings={"train.trials": 220}), Launch("backgammon"))


def picture(launch: Launch) -> bytes:
    config = configure(launch)
    policy = train(launch, seed=SEED, trials=0, out=None).learned

    def draw(figure: Figure) -> None:
        config.rig.pictures(config.rig).draw_learned(figure, rollout(config, SEED, policy).agent)

    return chart(draw)


if __name__ == "__main__":
    for each in LAUNCHES:
        Path(__file__).with_name(f"{each.file}.png").write_bytes(picture(each))
