import copy
import random

import numpy as np
import pytest

import quasilife as ql
from quasilife import examples


def plain_next_gen(grid):
    def lives(r, c):
        block = sum(sum(row[max(c - 1, 0) : c + 2]) for row in grid[max(r - 1, 0) : r + 2])
        return block == 3 or (block == 4 and grid[r][c])

    return [[lives(r, c) for c in range(len(grid[0]))] for r in range(len(grid))]


def test_generations_are_those_of_the_rule_written_plainly():
    chance = random.Random(1)
    for _ in range(100):
        columns = chance.randint(1, 9)
        grid = [[chance.random() < 0.4 for _ in range(columns)] for _ in range(chance.randint(1, 9))]
        assert ql.n_gens(grid, 3) == [grid, plain_next_gen(grid), plain_next_gen(plain_next_gen(grid))]
        assert ql.build_grid(ql.show_grid(grid)) == grid


@pytest.mark.parametrize(("dead", "alive"), [(False, True), (0, 1), ("0", "X"), (0, "X")])
def test_a_board_comes_back_in_its_own_kind(dead, alive):
    board = [[dead, alive, dead] for _ in range(3)]
    assert repr(ql.nextIteration(board)) == repr([[dead] * 3, [alive] * 3, [dead] * 3])


def test_a_board_with_one_value_gets_the_other_of_its_kind():
    for alive, dead in [(True, False), (1, 0), ("X", "0")]:
        assert repr(ql.nextIteration([[alive]])) == repr([[dead]])


def test_tuples_strings_and_arrays_are_rows_too():
    assert ql.next_gen(("XX", "X0")) == [["X", "X"], ["X", "X"]]
    assert repr(ql.next_gen(np.ones((1, 1), bool))) == "[[False]]"
    assert repr(ql.next_gen(np.ones((1, 1), int))) == "[[0]]"


def test_no_argument_is_changed_and_no_row_is_shared():
    grid = copy.deepcopy(examples.boat)
    grids = [grid, ql.next_gen(grid), *ql.n_gens(grid, 4), ql.build_grid("..\n.."), ql.build_grid(grid)]
    assert grid == examples.boat
    rows = [id(row) for each in grids for row in each]
    assert len(set(rows)) == len(rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ql.next_gen([[True, False], [True]]), "row 1 has 1 cells, and row 0 has 2"),
        (lambda: ql.build_grid("OO\nO"), "line 2, column 2: this row has 1 cells"),
        (lambda: ql.count_living([]), "at least one row"),
        (lambda: ql.count_living([[]]), "at least one row and one column"),
        (lambda: ql.printBoard([["0", "O"]]), "row 0, column 1 holds 'O'"),
        (lambda: ql.show_grid([[0, 2]]), "row 0, column 1 holds 2"),
        (lambda: ql.show_grid([[[0]]]), r"row 0, column 0 holds \[0\]"),
        (lambda: ql.n_gens(examples.boat, 0), "n must be at least 1"),
        (lambda: ql.n_gens(examples.boat, 10**30), "grids of this size"),
        (lambda: ql.is_still_life(examples.boat, 0), "limit must be at least 1"),
        (lambda: ql.is_cycle(examples.boat, -1), "limit must be at least 1"),
        (lambda: ql.count_neighbors(examples.boat, -1, 0), "r must be at least 0"),
        (lambda: ql.count_neighbors(examples.boat, 0, 5), "column 5 is off a grid"),
    ],
)
def test_a_bad_value_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("grid", ["0X0", None, [True, False]])
def test_what_is_not_rows_is_no_grid(grid):
    with pytest.raises(TypeError, match="a list of rows"):
        ql.next_gen(grid)


def test_boards_print_as_in_the_dialogue(command, capsys):
    ql.printBoard(ql.nextIteration([[0, 0, 0], [1, 1, 1], [0, 0, 0]]))
    dialogue = command("classroom", stdin="3\n3\n1\n0\n1\n1\n1\n2\nq\n1\n")
    assert dialogue.split("Iteration 1:\n\n")[1] == capsys.readouterr().out == "0X0\n" * 3
