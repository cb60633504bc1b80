"""The recipes of docs/teaching.md, tried on a correct program and on ones with students' usual faults."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
PROGRAM = """
def is_on(board, r, c):
    return 0 <= r < len(board) and 0 <= c < len(board[0]) and board[r][c] == "X"

def next_state(board, r, c):
    near = sum(is_on(board, r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
    return "X" if near == 3 or (board[r][c] == "X" and 2 <= near <= 3) else "0"

rows = int(input("Please enter number of rows: "))
columns = int(input("Please enter number of columns: "))
board = [["0"] * columns for _ in range(rows)]
while (row := input("\\nPlease enter enter the row of a cell to turn on (or q to exit): ")) != "q":
    column = input("Please enter a column for that cell: ")
    board[int(row)][int(column)] = "X"
for iteration in range(int(input("\\nHow many iterations should I run? ")) + 1):
    print(f"\\nIteration {iteration}:\\n" if iteration else "\\nStarting Board:\\n")
    for cells in board:
        print("".join(cells))
    board = [[next_state(board, r, c) for c in range(len(board[0]))] for r in range(len(board))]
"""
FAULTS = {
    "no death by crowding": [("2 <= near <= 3", "2 <= near")],
    "negative rows wrap": [("0 <= r <", "r <")],
    "negative columns wrap": [("0 <= c <", "c <")],
    "column 0 is ignored": [("0 <= c <", "0 < c <")],
    "row 0 is ignored": [("0 <= r <", "0 < r <")],
    "birth on six": [("near == 3", "near in (3, 6)")],
    "a lone cell survives": [("2 <= near <= 3", "near in (0, 2, 3)")],
    "sides swapped": [("* columns for _ in range(rows)", "* rows for _ in range(columns)")],
    "cells swapped": [("[int(row)][int(column)]", "[int(column)][int(row)]")],
    "both swapped": [
        ("* columns for _ in range(rows)", "* rows for _ in range(columns)"),
        ("[int(row)][int(column)]", "[int(column)][int(row)]"),
    ],
    "prints no board": [('print("".join(cells))', "pass")],
}


def changed(program, changes):
    for old, new in changes:
        assert old in program
        program = program.replace(old, new)
    return program


def passes(changes):
    """Whether the changed program passes the comparison of boards, and that of the whole dialogue."""
    Path("life.py").write_text(changed(PROGRAM, changes))
    prelude = f'quasilife() {{ "{sys.executable}" -m quasilife "$@"; }}; python3() {{ "{sys.executable}" "$@"; }}\n'
    recipes = re.findall(r"(?s)```sh\n(.*?)```", MANUAL)
    return [_succeeds(prelude + recipe) for recipe in recipes]


def _succeeds(script):
    return subprocess.run(["sh", "-c", script], capture_output=True, check=False).returncode == 0


def test_a_correct_program_passes_both_comparisons():
    assert passes([]) == [True, True]


@pytest.mark.parametrize("change", [("enter enter", "enter"), ('"".join', '" ".join'), ("Starting Board", "Start")])
def test_other_wording_passes_the_comparison_of_boards_alone(change):
    assert passes([change]) == [True, False]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_program_fails_both(fault):
    assert passes(FAULTS[fault]) == [False, False]


FUNCTIONS = """
def build_grid(s):
    return [[cell == "O" for cell in row] for row in s.split()]

def count_living(grid):
    return sum(map(sum, grid))

def count_neighbors(grid, r, c):
    near = [(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
    return sum(grid[i][j] for i, j in near if 0 <= i < len(grid) and 0 <= j < len(grid[0]))

def next_gen(grid):
    def lives(r, c):
        return count_neighbors(grid, r, c) in ((2, 3) if grid[r][c] else (3,))
    return [[lives(r, c) for c in range(len(grid[0]))] for r in range(len(grid))]

def n_gens(grid, n=20):
    grids = [grid]
    while len(grids) < n:
        grids.append(next_gen(grids[-1]))
    return grids

def is_still_life(grid, limit=100):
    run = n_gens(grid, limit)
    return any(a == b for a, b in zip(run, run[1:]))

def is_cycle(grid, limit=100):
    grids = n_gens(grid, limit)
    return grids[-1] in grids[:-2] and grids[-1] != grids[-2]
"""
CYCLE = "grids[-1] in grids[:-2] and grids[-1] != grids[-2]"
FUNCTION_FAULTS = {
    "n is ignored": [
        ("def n_gens(grid, n=20):", "def n_gens(grid, n=20):\n    return first(grid, 20)\n\ndef first(grid, n):"),
        ("= n_gens(", "= first("),
    ],
    "is_still_life ignores limit": [("run = n_gens(grid, limit)", "run = n_gens(grid, 100)")],
    "is_still_life looks one too far": [("run = n_gens(grid, limit)", "run = n_gens(grid, limit + 1)")],
    "is_still_life looks only at the start": [("zip(run, run[1:])", "zip(run, run[1:2])")],
    "is_cycle ignores limit": [("grids = n_gens(grid, limit)", "grids = n_gens(grid, 100)")],
    "is_cycle is not is_still_life": [(CYCLE, "not is_still_life(grid, limit)")],
    "a still life is a cycle": [(CYCLE, "grids[-1] in grids[:-1]")],
    "a cycle has period 2": [("in grids[:-2]", "in grids[-3:-2]")],
    "a cycle comes back to its start": [("grids[-1] in grids[:-2]", "grid in grids[2:]")],
    "the usual limit is too low": [("limit=100", "limit=20")],
    "negative rows wrap": [("0 <= i <", "i <")],
}


def marks(changes):
    """What the manual's pytest file prints of the changed functions."""
    Path("life.py").write_text(changed(FUNCTIONS, changes))
    Path("test_life.py").write_text(re.findall(r"(?s)```python\n(.*?)```", MANUAL)[-1])
    command = [sys.executable, "-m", "pytest", "-qx", "--tb=line", "test_life.py"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def test_correct_functions_pass_the_pytest_file():
    assert re.search(r"^\d+ passed", marks([]), re.MULTILINE)


@pytest.mark.parametrize("fault", FUNCTION_FAULTS)
def test_faulty_functions_fail_an_assertion_of_the_pytest_file(fault):
    assert re.search(r"test_life.py:\d+: (AssertionError|assert)", marks(FUNCTION_FAULTS[fault]))
