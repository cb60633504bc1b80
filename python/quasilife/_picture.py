"""Pictures that a notebook shows."""

import base64
import os
from dataclasses import dataclass, field

from . import _native
from ._words import Path


@dataclass(frozen=True)
class Picture:
    """A drawing or an animation, which shows itself in Jupyter."""

    format: str
    """png, gif or svg, which a notebook shows; or pdf, or a plot's csv."""
    data: bytes = field(repr=False)
    """The bytes of its file."""

    def save(self, path: Path) -> None:
        """Writes it to a file, whose name must end in its format."""
        if not os.fspath(path).lower().endswith(f".{self.format}"):
            raise ValueError(f"{os.fspath(path)!r}: the name of this picture's file must end in .{self.format}")
        _native.write_file(path, self.data)

    def html(self, height: int | None = None) -> str:
        """An `<img>` that holds it, as for a cell of a table. `height` is in pixels."""
        kind = "svg+xml" if self.format == "svg" else self.format
        style = "" if height is None else f' style="height:{int(height)}px;max-width:none"'
        return f'<img alt="A picture"{style} src="data:image/{kind};base64,{base64.b64encode(self.data).decode()}">'

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        # Not every notebook takes a GIF as an image.
        return self.html() if self.format == "gif" else None
