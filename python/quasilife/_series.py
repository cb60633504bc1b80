"""Time series, and plots."""

import csv
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._picture import Picture
from ._words import optional


def drawn(
    plots: list[_native.Plot], format: str, size: str | None, palette: str, title: bool, names: str
) -> dict[str, Picture]:
    if names not in ("numbers", "settings"):
        raise ValueError(f"plots are named by numbers or settings, not by {names!r}")
    name = _native.Plot.name if names == "numbers" else _native.Plot.name_with_settings
    return {
        name(plot): Picture(format.lower(), plot.write(format, optional(size), palette, bool(title))) for plot in plots
    }


class TimeSeries:
    """The population, changes and reach in each generation. `Pattern.series` and `Results.series` give one.

    Attributes:
        columns: The arrays `generation`, `population`, `changes` and `reach`, which go into `pandas.DataFrame`.
            For soups the last three are means, and there is `setting` too.
    """

    def __init__(self, written: tuple[bytes, list[_native.Plot]]) -> None:
        text, self._plots = written
        header, *rows = csv.reader(text.decode().splitlines())
        number = float if "setting" in header else int
        kinds: dict[str, type] = {"setting": str, "generation": int}
        self.columns: dict[str, NDArray[Any]] = {
            title: np.array([kinds.get(title, number)(row[place]) for row in rows])
            for place, title in enumerate(header)
        }

    def plots(
        self,
        *,
        format: str = "svg",
        size: str | None = None,
        palette: str = "light",
        title: bool = True,
        names: str = "numbers",
    ) -> dict[str, Picture]:
        """Activity, population and reach against time, by name. The options are those of `Results.plots`."""
        return drawn(self._plots, format, size, palette, title, names)

    def __repr__(self) -> str:
        return f"<TimeSeries: {len(self.columns['generation']):,} rows of {', '.join(self.columns)}>"
