"""Makes soups again from the description in docs/spec/soup-ids.md, and checks the statistics against SciPy's.

usage: soups.py QUASILIFE
"""

import csv
import hashlib
import json
import math
import subprocess
import sys
import tempfile
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

TILES = 60
KEYED_BY_NAME = ["kite-dart", "rhomb", "ammann-beenker", "square"]


def output(program: str, words: str, *more: str) -> str:
    return subprocess.run([program, *words.split(), *more], check=True, stdout=subprocess.PIPE, text=True).stdout


def words(seed: int, tiling: str, counter: tuple[int, int, int, int]) -> list[int]:
    source = tiling.encode() if tiling in KEYED_BY_NAME else hashlib.sha256(tiling.encode()).digest()
    key = seed | int.from_bytes(source[:8], "little") << 64
    # NumPy adds 1 to the counter before it uses it.
    before = (sum(word << 64 * place for place, word in enumerate(counter)) - 1) % 2**256
    return [int(word) for word in np.random.Philox(counter=before, key=key).random_raw(4)]


def block(number: int, sites: int = 0) -> int:
    sizes = [1] + [2**power for power in range(14)] if sites else [256, 1024, 4096]
    of_each_size = max(32, sites)
    for passed, size in enumerate(sizes):
        if number < of_each_size * size:
            return of_each_size * passed + number // size
        number -= of_each_size * size
    return of_each_size * len(sizes) + number // 16384


def live_tiles(program: str, tiling: str, density: str, seed: int, number: int, sites: int, states: int) -> set[str]:
    drawn = words(seed, tiling, (block(number, sites), 0, 0, 1))
    site = [Decimal(word % (2 * 10**12) - 10**12) / 10**6 for word in drawn[:2]]
    near = f"tiling --tiling {tiling} --tiles {2 * TILES} --at={site[0]},{site[1]} -o - --format json"
    snapshot = json.loads(output(program, near))
    origin = [float(Decimal(str(snapshot["origin"][axis])) - site[axis]) for axis in (0, 1)]
    ranked = sorted(snapshot["tiles"], key=lambda tile: np.hypot(*(np.mean(tile["corners"], axis=0) + origin)))

    def is_below(rank: int, purpose: int, share: Fraction) -> bool:
        drawn = [word for depth in range(16) for word in words(seed, tiling, (rank, number // 64, depth, purpose))]
        return int("".join(str(word >> number % 64 & 1) for word in drawn), 2) < share * 2**64 // 1

    def state(rank: int) -> int:
        return next(s for s in range(1, states + 1) if is_below(rank, 1 + s, Fraction(1, states - s + 1)))

    alive = [rank for rank in range(TILES) if is_below(rank, 0, Fraction(density))]
    return {f"{ranked[rank]['id']} {state(rank)}" for rank in alive}


def soup_faults(program: str) -> list[str]:
    faults = []
    for tiling in [*KEYED_BY_NAME, "hat", "spectre", "truncated-square", "truncated-hexagonal"]:
        for density, seed, number, sites, states in [
            ("0.35", 1, 70_000, 0, 1),
            ("0.5", 2**64 - 1, 255, 0, 1),
            ("0.123456789", 7, 10**14, 0, 1),
            ("0.35", 1, 777, 5, 1),
            ("0.35", 1, 10**9, 100, 1),
            ("0.7", 3, 9000, 0, 3),
        ]:
            fields = (f"_rb2sc5_k{states}" if states > 1 else "") + (f"_s{sites}" if sites else "")
            soup = f"s1_{tiling}_{TILES}_{density}_{seed}{fields}_n{number}"
            tiles = json.loads(output(program, f"run --soup {soup} --margin 0 -o - --format json"))["tiles"]
            found = {f"{tile['id']} {tile['state']}" for tile in tiles}
            if found != live_tiles(program, tiling, density, seed, number, sites, states):
                faults.append(f"{soup} is not the soup that the docs describe")
    return faults


def expected_statistics(values: Any, groups: Any) -> dict[str, float]:
    residuals = np.bincount(groups, values - values.mean())
    quartiles = dict(zip(["min", "q1", "median", "q3", "max"], np.percentile(values, range(0, 101, 25)), strict=True))
    se = math.sqrt(len(residuals) / (len(residuals) - 1) * (residuals**2).sum()) / len(values)
    if len(residuals) < 32:
        se = max(se, stats.sem(values))
    return {"mean": values.mean(), "sd": values.std(ddof=1), "se": se, **quartiles}


def expected_tests(a: Any, b: Any, groups: Any) -> dict[str, float]:
    count = groups.max() + 1
    means_and_spreads = [(values.mean(), expected_statistics(values, groups)["se"] * count**0.5) for values in (a, b)]
    welch = stats.ttest_ind_from_stats(*means_and_spreads[0], count, *means_and_spreads[1], count, equal_var=False)
    return {"a12": stats.mannwhitneyu(a, b).statistic / len(a) / len(b), "log10_p": math.log10(welch.pvalue)}


def statistics_faults(program: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        study = json.loads(output(program, "soup --tiles 20 --soups 1502 --json --csv", str(path)))
        rows = list(csv.DictReader(path.read_text().splitlines()))
    for row in rows:
        parts = Fraction(int(row["ash_population"]) * 100_000, int(row["reach"])) + Fraction(1, 2)
        row["ash_density"] = str(math.floor(parts) / 100_000)
    groups = np.array([block(number) % 32 for number in range(1502)])
    pairs = []
    for comparison in study["comparisons"]:
        measure = comparison["measure"]
        samples = np.array([float(row[measure]) for row in rows]).reshape(2, -1)
        pairs.append((comparison, expected_tests(samples[0], samples[1], groups)))
        for setting, values in zip(study["settings"], samples, strict=True):
            pairs.append((setting[measure], expected_statistics(values, groups)))
    return [
        f"{field} is {found[field]}, and SciPy gives {value}"
        for found, expected in pairs
        for field, value in expected.items()
        if not math.isclose(found[field], value, rel_tol=1e-9, abs_tol=2e-6 if "log10" in field else 0)
    ]


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    faults = soup_faults(sys.argv[1]) + statistics_faults(sys.argv[1])
    print("\n".join(faults) or "The soups are as the docs describe them, and the statistics agree with SciPy.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
