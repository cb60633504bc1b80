"""Showing that a long call is getting on."""

import sys
import time
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 1.0


class Progress:
    """A line on standard error, once a call has lasted a second. Unless told, it shows in a terminal or a notebook."""

    def __init__(
        self, title: str, *, total: float | None = None, unit: str = "soups", shown: bool | None = None
    ) -> None:
        """`total` may be infinite. Without it, only the time is shown."""
        self._title, self._total, self._unit, self._shown = title, total, unit, shown
        self._start = time.monotonic()
        self._bar: tqdm[Any] | None = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, done: int) -> None:
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._shown or time.monotonic() - self._start >= QUIET_SECONDS:
            self._bar = tqdm(
                desc=self._title,
                total=self._total,
                initial=done,
                unit=f" {self._unit}",
                unit_scale=True,
                miniters=0,
                leave=False,
                bar_format="{desc}: {elapsed}" if self._total is None else None,
                disable=self._is_hidden(),
            )

    def _is_hidden(self) -> bool | None:
        """To tqdm, None means unless in a terminal."""
        if self._shown is not None:
            return not self._shown
        return False if type(sys.stderr).__module__.startswith("ipykernel") else None
