"""The exercise's named grids, as lists of lists of bool.

`gridA` and `gridB` are the two phases of a blinker, `gridC` is a boat, and `r0`, `r1` and `r2` are the first
generations of the R-pentomino. These are the exercise's examples:

>>> from quasilife import *
>>> from quasilife.examples import *
>>> n_gens(gridA, 5) == [gridA, gridB, gridA, gridB, gridA]
True
>>> n_gens(gridB, 3) == [gridB, gridA, gridB]
True
>>> n_gens(gridC, 4) == [gridC] * 4
True
>>> n_gens(r_pentomino, 3) == [r0, r1, r2]
True
>>> is_still_life(build_grid(boat), 5), is_still_life(build_grid(boat), 1)
(True, False)
>>> is_still_life(build_grid(blinkerA), 10)
False
>>> is_still_life(build_grid(r_pentomino), 55), is_still_life(build_grid(r_pentomino), 50)
(True, False)
>>> is_cycle(build_grid(blinker), 10)
True
>>> is_cycle(build_grid(pulsar), 5), is_cycle(build_grid(pulsar), 3)
(True, False)
>>> is_cycle(build_grid(boat), 5), is_cycle(build_grid(r_pentomino), 50)
(False, False)
"""

from ._grid import build_grid

__all__ = [
    "blinker",
    "blinkerA",
    "blinkerB",
    "boat",
    "gridA",
    "gridB",
    "gridC",
    "pulsar",
    "r0",
    "r1",
    "r2",
    "r_pentomino",
]

boat = build_grid("""
    .....
    .OO..
    .O.O.
    ..O..
    .....
""")

blinkerA = build_grid("""
    .....
    .....
    .OOO.
    .....
    .....
""")

blinkerB = build_grid("""
    .....
    ..O..
    ..O..
    ..O..
    .....
""")

blinker = build_grid(blinkerA)

pulsar = build_grid("""
    .................
    .................
    ....OOO...OOO....
    .................
    ..O....O.O....O..
    ..O....O.O....O..
    ..O....O.O....O..
    ....OOO...OOO....
    .................
    ....OOO...OOO....
    ..O....O.O....O..
    ..O....O.O....O..
    ..O....O.O....O..
    .................
    ....OOO...OOO....
    .................
    .................
""")

r_pentomino = build_grid("""
    ........
    ........
    ......OO
    .....OO.
    ......O.
    ........
    ........
    ........
    ........
""")

r0 = build_grid(r_pentomino)

r1 = build_grid("""
    ........
    ........
    .....OOO
    .....O..
    .....OO.
    ........
    ........
    ........
    ........
""")

r2 = build_grid("""
    ........
    ......O.
    .....OO.
    ....O..O
    .....OO.
    ........
    ........
    ........
    ........
""")

gridA = build_grid(blinkerA)
gridB = build_grid(blinkerB)
gridC = build_grid(boat)
