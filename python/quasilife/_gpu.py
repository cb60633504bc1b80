"""The GPUs on which soups can run."""

import json
from typing import Any

from . import _native
from ._words import word


def gpus() -> list[dict[str, Any]]:
    """This machine's GPUs, the most promising first, each with `number`, `name`, `interface`, `driver`, `emulated`."""
    return list(json.loads(_native.gpus()))


def gpu_choice(gpu: bool | int | str | None) -> str | None:
    """What the command's --gpu would be given. False is not the GPU numbered 0."""
    if gpu is None or gpu is False:
        return None
    return "auto" if gpu is True else word(gpu)
