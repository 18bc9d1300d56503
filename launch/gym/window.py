"""The window of `render_mode="human"`, on matplotlib."""

import logging
import time

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

DPI = 100


class Window:
    """Shows frames at least `period_s` apart. Closed, or without a screen, it shows none."""

    def __init__(self, title: str, frame: NDArray[np.uint8], period_s: float) -> None:
        height_px, width_px, _ = frame.shape
        with plt.rc_context({"toolbar": "None"}):
            self._figure = plt.figure(figsize=(width_px / DPI, height_px / DPI), dpi=DPI)
        axes = self._figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        self._image = axes.imshow(frame)
        self._period_s, self._shown_s = period_s, 0.0
        manager = self._figure.canvas.manager
        if manager and self._figure.canvas.required_interactive_framework:
            manager.set_window_title(title)
            manager.show()
        else:
            self.close()
            logging.getLogger(__name__).warning(
                'There is no screen to open a window on. render_mode="rgb_array" needs none.'
            )

    @property
    def is_open(self) -> bool:
        return self._figure.canvas.manager is not None and plt.fignum_exists(self._figure.number)

    def show(self, frame: NDArray[np.uint8]) -> None:
        time.sleep(max(0.0, self._shown_s + self._period_s - time.monotonic()))
        self._shown_s = time.monotonic()
        self._image.set_data(frame)
        self._figure.canvas.draw()
        self._figure.canvas.flush_events()

    def close(self) -> None:
        plt.close(self._figure)
