"""The exercise functions: Conway's Life on a list of lists, with every cell beyond the edge dead."""

import operator
import sys
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar, overload

from . import _native
from ._progress import Progress

Cell = TypeVar("Cell", bound=int | str)

_STATES: dict[object, int] = {0: 0, 1: 1, "0": 0, "X": 1}
_BOOLS = (False, True)


class _Board:
    """A user's grid in the library's form, and the values that it uses for dead and for alive."""

    def __init__(self, grid: Iterable[Iterable[Any]]) -> None:
        if isinstance(grid, str):
            raise TypeError("a grid is a list of rows; build_grid makes one from text")
        try:
            rows = [list(row) for row in grid]
        except TypeError:
            raise TypeError("a grid is a list of rows, each a list of cells") from None
        columns = len(rows[0]) if rows else 0
        cells = b"".join(_states(number, row, columns) for number, row in enumerate(rows))
        self.grid = _native.Grid(len(rows), columns, cells)

        def value(state: int) -> Any:
            row, column = divmod(max(cells.find(state), 0), columns)
            return _kind(rows[row][column])[state]

        self.kind = (value(0), value(1))


def _states(number: int, row: list[Any], columns: int) -> bytes:
    if len(row) != columns:
        raise ValueError(f"row {number} has {len(row)} cells, and row 0 has {columns}")
    try:
        return bytes(map(_STATES.__getitem__, row))
    except (KeyError, TypeError):
        column = next(at for at, cell in enumerate(row) if not isinstance(cell, Hashable) or cell not in _STATES)
        advice = 'a cell is True or False, 1 or 0, or "X" or "0"'
        raise ValueError(f"row {number}, column {column} holds {row[column]!r}; {advice}") from None


def _kind(cell: object) -> tuple[Any, Any]:
    if isinstance(cell, str):
        return ("0", "X")
    is_bool = isinstance(cell, bool) or getattr(cell, "dtype", None) == "bool"
    return _BOOLS if is_bool else (0, 1)


def _lists(grid: _native.Grid, kind: tuple[Any, Any]) -> list[list[Any]]:
    values = dict(zip(".O", kind, strict=True))
    return [list(map(values.__getitem__, row)) for row in grid.text("O", ".").split()]


def _at_least(least: int, name: str, value: int) -> int:
    if operator.index(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return min(value, sys.maxsize)


def _period(grid: Sequence[Sequence[Cell]], limit: int) -> int:
    with Progress("Looking for a repeat") as progress:
        return _Board(grid).grid.period_within(_at_least(1, "limit", limit), progress) or 0


@overload
def build_grid(s: str) -> list[list[bool]]: ...
@overload
def build_grid(s: Sequence[Sequence[Cell]]) -> list[list[Cell]]: ...
def build_grid(s: str | Sequence[Sequence[Cell]]) -> list[list[Any]]:
    r"""The grid that rows of `O` (alive) and `.` (dead) show, or a copy of a grid.

    Other pairs will do, such as `X` and `0`, `1` and `0`, or `#` and `-`, and blanks or commas may part the cells.
    Blank lines and indentation are ignored.

    >>> build_grid("O.\n.O")
    [[True, False], [False, True]]
    >>> build_grid("1, 0\n0, 1") == build_grid("X0\n0X") == build_grid("O.\n.O")
    True
    >>> build_grid([[1, 0], [0, 1]])
    [[1, 0], [0, 1]]
    >>> build_grid("O.\n.X")
    Traceback (most recent call last):
    ValueError: line 2, column 2: found 'X' where 'O' or '.' should be
    """
    if isinstance(s, str):
        return _lists(_native.Grid.build(s), _BOOLS)
    board = _Board(s)
    return _lists(board.grid, board.kind)


def show_grid(grid: Sequence[Sequence[Cell]]) -> str:
    """The text that `build_grid` reads, with no final line break.

    >>> print(show_grid([[True, False], [False, True]]))
    O.
    .O
    """
    return _Board(grid).grid.text("O", ".")


def count_living(grid: Sequence[Sequence[Cell]]) -> int:
    """How many cells are alive.

    >>> from quasilife.examples import boat
    >>> count_living(boat)
    5
    """
    return _Board(grid).grid.count_living()


def count_neighbors(grid: Sequence[Sequence[Cell]], r: int, c: int) -> int:
    """How many of the cells round row `r` and column `c` are alive. Both count from 0, and must be on the grid.

    >>> from quasilife.examples import boat
    >>> count_neighbors(boat, 2, 2), count_neighbors(boat, 0, 0)
    (5, 1)
    """
    return _Board(grid).grid.count_neighbors(_at_least(0, "r", r), _at_least(0, "c", c))


def next_gen(grid: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """A new grid, one generation later.

    >>> from quasilife.examples import blinkerA, blinkerB
    >>> next_gen(blinkerA) == blinkerB
    True
    """
    board = _Board(grid)
    return _lists(board.grid.generations(2, None)[1], board.kind)


def n_gens(grid: Sequence[Sequence[Cell]], n: int = 20) -> list[list[list[Cell]]]:
    """A list of `n` generations, beginning with a copy of the given one.

    >>> from quasilife.examples import blinkerA, blinkerB
    >>> n_gens(blinkerA, 5) == [blinkerA, blinkerB, blinkerA, blinkerB, blinkerA]
    True
    >>> n_gens([[False]]) == [[[False]]] * 20
    True
    """
    board = _Board(grid)
    with Progress("Stepping") as progress:
        return [_lists(later, board.kind) for later in board.grid.generations(_at_least(1, "n", n), progress)]


def is_still_life(grid: Sequence[Sequence[Cell]], limit: int = 100) -> bool:
    """Whether two consecutive generations among the first `limit` are equal. A dead grid is still.

    >>> from quasilife.examples import blinker, boat, r_pentomino
    >>> is_still_life(boat, 5), is_still_life(boat, 1), is_still_life(blinker, 10)
    (True, False, False)
    >>> is_still_life(r_pentomino, 50), is_still_life(r_pentomino, 55)
    (False, True)
    """
    return _period(grid, limit) == 1


def is_cycle(grid: Sequence[Sequence[Cell]], limit: int = 100) -> bool:
    """Whether a generation comes again among the first `limit`, with a period of 2 or more. A still life is no cycle.

    >>> from quasilife.examples import blinker, boat, pulsar, r_pentomino
    >>> is_cycle(boat, 5), is_cycle(blinker, 10), is_cycle(r_pentomino, 50)
    (False, True, False)
    >>> is_cycle(pulsar, 5), is_cycle(pulsar, 3)
    (True, False)
    """
    return _period(grid, limit) >= 2


def nextIteration(board: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """A new board, one iteration later, whose cells are of the same kind: bools, 0 and 1, or "0" and "X".

    >>> nextIteration([["X", "X"], ["X", "0"]])
    [['X', 'X'], ['X', 'X']]
    """
    return next_gen(board)


def printBoard(board: Sequence[Sequence[Cell]]) -> None:
    """Prints a board as `quasilife classroom` does.

    >>> printBoard([[1, 0, 0], [0, 1, 0]])
    X00
    0X0
    """
    print(_Board(board).grid.text("X", "0"))
