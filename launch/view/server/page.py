"""The page: viser's buttons, and snapshots drawn by a template."""

import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

import viser
from jinja2 import Environment, PackageLoader, StrictUndefined

from trundle.launch.pictures import palette
from trundle.launch.pictures.sketch import in_pixels
from trundle.launch.view.messages import SPEEDING_UP, SPEEDS, Request, Snapshot
from trundle.launch.view.server.plots import bar_shares, chart

PANEL_PX = 400
SKETCH_PX = 2000  # Across its longer side. Browsers set text badly in small units.
LAST_WORD_S = 0.2  # viser does not tell when its messages have gone out.


class Page:
    def __init__(self, server: viser.ViserServer, send: Callable[[Request], None]) -> None:
        self._server, gui = server, server.gui
        environment = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        placed = partial(in_pixels, longer_side_px=SKETCH_PX)
        environment.globals.update(
            palette=palette, bar_shares=bar_shares, chart=chart, in_pixels=placed
        )
        self._template = environment.get_template("page.html")

        gui.configure_theme(show_logo=False, show_share_button=False)
        gui.set_panel_label("Trundle")
        gui.main_panel.dock_right()
        gui.main_panel.set_width(PANEL_PX)
        self._stop = gui.add_button("STOP", color="red", icon=viser.Icon.HAND_STOP)
        # Two buttons, so that a double click on Pause does not start the motors again.
        self._pause = gui.add_button("Pause", icon=viser.Icon.PLAYER_PAUSE)
        self._resume = gui.add_button("Resume", icon=viser.Icon.PLAYER_PLAY)
        self._speed = gui.add_dropdown("Speed", [SPEEDING_UP, *SPEEDS])
        gui.add_html(environment.get_template("style.html").render(panel_px=PANEL_PX))
        self._html = gui.add_html("")

        def sends(
            request: Callable[[], Request],
        ) -> Callable[[object], Coroutine[None, None, None]]:
            async def callback(_: object) -> None:  # viser runs these in order, on one thread.
                with suppress(OSError):  # The run has just ended.
                    send(request())

            return callback

        self._stop.on_click(sends(lambda: Request("stop")))
        self._pause.on_click(sends(lambda: Request("pause")))
        self._resume.on_click(sends(lambda: Request("resume")))
        self._speed.on_update(sends(lambda: Request("speed", self._speed.value)))
        count_pages = sends(lambda: Request("pages", len(server.get_clients())))
        server.on_client_connect(count_pages)
        server.on_client_disconnect(count_pages)

    def show(self, snapshot: Snapshot) -> None:
        self._stop.disabled = snapshot.state in ("stopped", "ended")
        self._pause.disabled = snapshot.state != "running"
        self._resume.disabled = snapshot.state != "paused"
        self._speed.visible = snapshot.has_speed
        html = self._template.render(snapshot._asdict())
        self._html.content = html.encode(errors="replace").decode()  # A path may not be Unicode.

    def close(self) -> None:
        """Let the last snapshot reach the browsers, which keep it on show."""
        if self._server.get_clients():
            self._server.flush()
            time.sleep(LAST_WORD_S)
