"""Lists of objects. Each is a dict with the fields of the command's JSON, so a list goes into `pandas.DataFrame`."""

import json
from typing import Any

from . import _native
from ._progress import Progress
from ._words import Count, Path, optional, word

_FIRST_FIELDS = ["tiling", "code", "name", "count", "period"]


def parsed(text: str) -> list[dict[str, Any]]:
    return [{field: row[field] for field in _FIRST_FIELDS if field in row} | row for row in json.loads(text)]


def at_edge(count: int) -> dict[str, Any]:
    unknown = dict.fromkeys(["period", "class", "form", "heat", "pattern", "rotor"])
    return {"code": "edge", "name": None, "count": count, "known": False, "trivial": False} | unknown


def catalogue(tiling: str | None = None) -> list[dict[str, Any]]:
    """The known objects, on one tiling or on all. `Pattern.from_object` builds one from its `pattern`.

    >>> [entry["code"] for entry in catalogue("kite-dart") if entry["name"] == "bat"]
    ['kd-p4-14-6']
    """
    return parsed(_native.catalogue(tiling))


def still_lifes(
    tiling: Path, cells: Count, *, rule: str = "B3/S23", neighbourhood: str = "vertex", threads: int | None = None
) -> list[dict[str, Any]]:
    """Every form of strict still life with so many live tiles.

    >>> sorted(still["name"] for still in still_lifes("square", 4))
    ['block', 'tub']
    """
    with Progress("Searching") as progress:
        return parsed(_native.still_lifes(word(tiling), word(cells), rule, neighbourhood, optional(threads), progress))
