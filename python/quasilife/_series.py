"""Time series, and plots."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._picture import Picture
from ._words import optional


def drawn(plots: list[_native.Plot], format: str, size: str | None, palette: str, title: bool) -> dict[str, Picture]:
    texts = {plot.name(): plot.write(format, optional(size), palette, bool(title)) for plot in plots}
    return {name: Picture(format.lower(), text) for name, text in texts.items()}


class TimeSeries:
    """The population, changes and reach in each generation. `Pattern.series` and `Results.series` give one.

    Attributes:
        columns: The arrays `generation`, `population`, `changes` and `reach`, which go into `pandas.DataFrame`.
            For soups the last three are means, and there are also `setting`, the number of `soups` in each mean, and
            the number of `unsettled` ones that it leaves out. A setting in which none settled has one row, of NaN.
        unsettled: How many soups are left out, over all settings.
    """

    def __init__(self, written: tuple[bytes, list[_native.Plot]]) -> None:
        text, self._plots = written
        header = io.BytesIO(text).readline().decode().strip().split(",")
        number = float if "setting" in header else int
        kinds: dict[str, type] = {"setting": str, "generation": int, "soups": int, "unsettled": int}

        def column(place: int, kind: type) -> NDArray[Any]:
            # One column is read at a time, since the cells of all would take many times the memory.
            rows = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")
            next(rows)
            return np.array([kind(row.split(",")[place]) for row in rows])

        self.columns = {title: column(place, kinds.get(title, number)) for place, title in enumerate(header)}
        is_first = self.columns["generation"] == 0
        self.unsettled = int(self.columns["unsettled"][is_first].sum()) if "unsettled" in header else 0

    def plots(
        self, *, format: str = "svg", size: str | None = None, palette: str = "light", title: bool = True
    ) -> dict[str, Picture]:
        """Activity, population and reach against time, by name. The options are those of `Results.plots`."""
        return drawn(self._plots, format, size, palette, title)

    def __repr__(self) -> str:
        left_out = f"; unsettled soups left out: {self.unsettled:,}" if self.unsettled else ""
        return f"<TimeSeries: {len(self.columns['generation']):,} rows of {', '.join(self.columns)}{left_out}>"
