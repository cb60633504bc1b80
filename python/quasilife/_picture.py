"""Pictures that a notebook shows."""

import base64
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Picture:
    """A drawing or an animation, which shows itself in Jupyter."""

    format: str
    """png, gif or svg."""
    data: bytes = field(repr=False)
    """The bytes of its file."""

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        # Not every notebook takes a GIF as an image.
        if self.format != "gif":
            return None
        return f'<img alt="An animation" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'
