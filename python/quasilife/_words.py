"""Python's values as the words that the command takes, so that the library reads both alike."""

import numbers
import os
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | float | str
"""A whole number: 1000, 1e6 or "2^36"."""
Number: TypeAlias = int | float | str | Decimal | Fraction
Numbers: TypeAlias = Number | Iterable[Number]


def word(value: object) -> str:
    """A float is rounded to the nine places that the library keeps, so that 0.1 + 0.2 is 0.3."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        # By way of its text, a 32-bit 0.35 is 0.35 too.
        rounded = round(float(str(value)), 9)
        return str(int(rounded)) if rounded.is_integer() else format(Decimal(repr(rounded)), "f")
    return str(value)


def optional(value: object) -> str | None:
    return None if value is None else word(value)


def items(values: object) -> list[object]:
    """The items of a list, of a text with commas, or of one value."""
    if isinstance(values, str):
        return list(values.split(","))
    return list(values) if isinstance(values, Iterable) else [values]


def words(values: object) -> list[str] | None:
    return None if values is None else [word(value).strip() for value in items(values)]


def joined(values: object) -> str:
    """An address, a place or some offsets."""
    return ",".join(word(value) for value in items(values))


def offsets(values: object) -> str | None:
    return None if values is None else joined(values)
