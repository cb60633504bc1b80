"""The graphs of classes."""

import json
import os
from typing import Any

from . import _native
from ._picture import Picture
from ._words import Path


class Graph:
    """The tiles that are ever alive in an object, joined where they are neighbours. `Pattern.graph` gives one.

    Every form of a class has the same states and edges, in the same order. In Jupyter it draws itself.

    Attributes:
        class_id: The identifier of its class.
        rotor_class: That of the part which changes, or None for a still life.
        period: The period of the whole object.
        vertices: For each tile, its `states` over its own period, and its `place`.
        edges: Pairs of indices into `vertices`.
    """

    def __init__(self, description: str, texts: dict[str, bytes]) -> None:
        fields = json.loads(description)
        self._texts = texts
        self.class_id: str = fields["class"]
        self.rotor_class: str | None = fields["rotor_class"]
        self.period: int = fields["period"]
        self.vertices: list[dict[str, Any]] = fields["vertices"]
        self.edges: list[tuple[int, int]] = [(first, second) for first, second in fields["edges"]]

    def text(self, format: str = "dot") -> str:
        """It as dot, graphml or svg."""
        if format.lower() not in self._texts:
            raise ValueError(f"unknown format {format!r} for a graph; choose from {', '.join(self._texts)}")
        return self._texts[format.lower()].decode()

    def draw(self) -> Picture:
        """A drawing, in which each tile is a dial of its states."""
        return Picture("svg", self._texts["svg"])

    def save(self, path: Path) -> None:
        """Writes a .dot, .graphml or .svg file."""
        _native.write_file(path, self.text(os.path.splitext(path)[1].removeprefix(".")).encode())

    def _repr_svg_(self) -> str:
        return self.text("svg")

    def __repr__(self) -> str:
        return f"<Graph: class {self.class_id}, {len(self.vertices)} vertices, {len(self.edges)} edges>"
