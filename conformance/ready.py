#!/usr/bin/env python3
"""Checks quasilife against three of Ready's pattern files, and its .vtu files against VTK.

    conformance/ready.py target/release/quasilife [FOLDER]

FOLDER is Patterns/CellularAutomata/PenroseTilings of github.com/GollyGang/ready. Without it, only the files that
quasilife and VTK write are checked. VTK comes from `pip install vtk`.
"""

import argparse
import importlib
import itertools
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Imported by name, so that this file can be type-checked where VTK is not installed.
vtk = importlib.import_module("vtkmodules.vtkIOXML")

States = list[int]
Rule = Callable[[int, States], int]


def life(state: int, around: States) -> int:
    return int(around.count(1) == 3 or (state == 1 and around.count(1) == 2))


def goucher(state: int, around: States) -> int:
    if state == 0 and 1 in around:
        return 3 if 2 in around else int(around.count(3) >= 2)
    return {1: 2 if 3 in around else 1, 2: 3}.get(state, 0)


class Mesh:
    """A .vtu file as VTK reads it, and an automaton on it that shares nothing with quasilife."""

    def __init__(self, path: Path) -> None:
        reader = vtk.vtkXMLUnstructuredGridReader()
        reader.SetFileName(str(path))
        reader.Update()
        self.grid = reader.GetOutput()
        cells = range(self.grid.GetNumberOfCells())
        self.states = [round(self.grid.GetCellData().GetArray("a").GetTuple1(cell)) for cell in cells]
        self.polygons = [self.corners(cell) for cell in cells]
        at_point = defaultdict(set)
        for cell, polygon in enumerate(self.polygons):
            for point in polygon:
                at_point[point].add(cell)
        self.neighbours = [set().union(*(at_point[point] for point in self.polygons[cell])) - {cell} for cell in cells]

    def corners(self, cell: int) -> list[tuple[float, ...]]:
        ids = self.grid.GetCell(cell).GetPointIds()
        return [tuple(self.grid.GetPoint(ids.GetId(corner))) for corner in range(ids.GetNumberOfIds())]

    def history(self, rule: Rule, generations: int) -> list[States]:
        history = [self.states]
        for _ in range(generations):
            last = history[-1]
            history.append([rule(last[cell], [last[n] for n in near]) for cell, near in enumerate(self.neighbours)])
        return history

    def islands(self, cycle: list[States]) -> list[tuple[int, int, int]]:
        """The period, the tiles ever alive and the least population of each island."""
        waiting = {cell for states in cycle for cell, state in enumerate(states) if state}
        found = []
        while waiting:
            island = [waiting.pop()]
            for cell in island:
                island += self.neighbours[cell] & waiting
                waiting -= self.neighbours[cell]
            phases = [[states[cell] for cell in island] for states in cycle]
            least = min(len(phase) - phase.count(0) for phase in phases)
            found.append((phases.index(phases[0], 1), len(island), least))
        return sorted(found)


class Lab:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder, self.failures = program.resolve(), folder, 0

    def run(self, *words: object) -> str:
        command = [str(word) for word in (self.program, *words)]
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    def mesh(self, *words: object) -> Mesh:
        self.run(*words, "-o", "out.vtu")
        return Mesh(self.folder / "out.vtu")

    def expect(self, what: str, found: Any, expected: Any) -> None:
        self.failures += found != expected
        print("ok  " if found == expected else "FAIL", what, *([] if found == expected else [str(found)[:200]]))

    def sample(self, path: Path, rule: Rule, tiles: int, lifetime: int, period: int) -> list[tuple[int, int, int]]:
        """Compares a run with the automaton above, and gives the islands of its ash."""
        mesh = Mesh(path)
        history = mesh.history(rule, lifetime + period)
        self.expect(f"{path.name} has {tiles} tiles", len(mesh.states), tiles)
        fate = json.loads(self.run("run", path, "--until-stable", "--json"))
        self.expect(f"  lifetime {lifetime}, period {period}", (fate["lifetime"], fate["period"]), (lifetime, period))
        for generation in (0, 1, 7, lifetime + period - 1):
            ours = self.mesh("run", path, "--generations", generation)
            found, expected = (ours.polygons, ours.states), (mesh.polygons, history[generation])
            self.expect(f"  VTK reads our generation {generation}, and every tile agrees", found, expected)
        return mesh.islands(history[lifetime:])


def check_samples(lab: Lab, folder: Path) -> None:
    islands = lab.sample(folder / "life_oscillators.vtu", life, 3010, 0, 12)
    lab.expect("  its four oscillators", islands, [(3, 14, 8), (3, 14, 9), (4, 17, 10), (12, 33, 6)])
    islands = lab.sample(folder / "Goucher_loops.vtu", goucher, 4885, 0, 200)
    lab.expect("  loops of periods 20, 40 and 200", [period for period, _, _ in islands], [20, 40, 200])
    lab.sample(folder / "Goucher_glider.vtu", goucher, 3010, 86, 1)


def check_tilings(lab: Lab) -> None:
    for tiling in ("square", "kite-dart", "rhomb", "ammann-beenker"):
        words = ("tiling", "--tiling", tiling, "--tiles", 5000, "--at", "1e15,0")
        ours = [point[:2] for polygon in lab.mesh(*words).polygons for point in polygon]
        tiles = json.loads(lab.run(*words, "--format", "json"))["tiles"]
        errors = map(math.dist, ours, (corner for tile in tiles for corner in tile["corners"]))
        lab.expect(f"VTK reads {tiling} with a snapshot's corners", (len(ours), max(errors) < 1e-9), (20000, True))


def check_encodings(lab: Lab) -> None:
    mesh = lab.mesh("tiling", "--tiling", "rhomb", "--tiles", 5000)
    mesh.states = [cell**3 % 7 % 4 for cell in range(5000)]
    for cell, state in enumerate(mesh.states):
        mesh.grid.GetCellData().GetArray("a").SetTuple1(cell, state)
    expected = mesh.history(goucher, 3)[3]
    modes = [("Ascii", 1), ("Binary", 1), ("Appended", 1), ("Appended", 0)]
    for (mode, encoded), compressor, header, order in itertools.product(
        modes, ("None", "ZLib"), ("UInt32", "UInt64"), ("LittleEndian", "BigEndian")
    ):
        writer = vtk.vtkXMLUnstructuredGridWriter()
        settings = (
            f"DataModeTo{mode}",
            f"CompressorTypeTo{compressor}",
            f"HeaderTypeTo{header}",
            f"ByteOrderTo{order}",
        )
        for setting in settings:
            getattr(writer, f"Set{setting}")()
        writer.SetEncodeAppendedData(encoded)
        writer.SetInputData(mesh.grid)
        writer.SetFileName(str(lab.folder / "in.vtu"))
        writer.Write()
        found = lab.mesh("run", "in.vtu", "--rule", "goucher", "--generations", 3).states
        lab.expect(f"we read VTK's {mode}{'' if encoded else ' raw'}, {compressor}, {header}, {order}", found, expected)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("samples", type=Path, nargs="?", metavar="FOLDER")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(arguments.program, Path(folder))
        if arguments.samples:
            check_samples(lab, arguments.samples.resolve())
        check_tilings(lab)
        check_encodings(lab)
    print(f"{lab.failures} failures")
    return int(lab.failures > 0)


if __name__ == "__main__":
    sys.exit(main())
