"""A line of progress, for work that takes long."""

import math
import sys
import time

_PATIENCE = 1.0  # Work that ends within this many seconds shows nothing.
_PAUSE = 0.2  # A notebook is slow to take more lines than one in this time.


def _is_watched() -> bool:
    """Reports whether stderr is a terminal or a notebook's cell, where a line can be written over."""
    is_terminal = hasattr(sys.stderr, "isatty") and sys.stderr.isatty()
    return is_terminal or type(sys.stderr).__module__.startswith("ipykernel")


class Progress:
    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE if _is_watched() else math.inf
        self._shown = ""

    def show(self, label: str, done: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PAUSE
            self._shown = f"patchdict: {label} {done:4.0%}"
            print("\r" + self._shown, end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * len(self._shown), end="\r", file=sys.stderr, flush=True)
