"""The GPUs on which soups can run."""

import json
from typing import Any

import numpy as np

from . import _native
from ._words import optional


def gpus() -> list[dict[str, Any]]:
    """This machine's GPUs, the most promising first, each with `number`, `name`, `interface`, `driver`, `emulated`."""
    return list(json.loads(_native.gpus()))


def gpu_choice(gpu: bool | np.bool_ | int | str | None) -> str | None:
    """What the command's --gpu would be given. False is not the GPU numbered 0."""
    if isinstance(gpu, bool | np.bool_):
        return "auto" if gpu else None
    return optional(gpu)
