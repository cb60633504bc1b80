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


def passes(changes):
    """Whether the changed program passes the comparison of boards, and that of the whole dialogue."""
    program = PROGRAM
    for old, new in changes:
        assert old in program
        program = program.replace(old, new)
    Path("life.py").write_text(program)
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
