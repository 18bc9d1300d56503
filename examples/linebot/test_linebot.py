from pathlib import Path

from trundle.launch.testing.conformance import conformance

TestLinebot = conformance(Path(__file__).with_name("pusher-linebot.toml"))
