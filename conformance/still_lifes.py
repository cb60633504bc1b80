#!/usr/bin/env python3
"""Checks that `enumerate` lists every still life of 3 to 8 tiles that random soups leave, and prints both counts.

    conformance/still_lifes.py target/release/quasilife [SOUPS]

An object of the ash need not be strict, so this asks more than the enumeration promises. At these sizes it holds.
"""

import json
import subprocess
import sys
from typing import Any


def result(program: str, words: str) -> Any:
    return json.loads(subprocess.run([program, *words.split(), "--json"], check=True, stdout=subprocess.PIPE).stdout)


def main(program: str, soups: str = "1e6") -> int:
    missing: list[str] = []
    print("tiling cells classes forms forms-in-ash")
    for setting in result(program, f"soup --tiling kite-dart,rhomb --soups {soups}")["settings"]:
        for cells in range(3, 9):
            listed = result(program, f"enumerate --tiling {setting['tiling']} --cells {cells}")
            forms = {found["form"] for found in listed["objects"]}
            in_ash = [row for row in setting["forms"] if row["code"].endswith(f"-p1-{cells}-{cells}")]
            missing += [f"{row['pattern']} in {row['example']}" for row in in_ash if row["form"] not in forms]
            missing += [] if in_ash else [f"no still life of {cells} tiles in the ash: run more soups"]
            print(setting["tiling"], cells, listed["classes"], listed["count"], len(in_ash))
    for line in missing:
        print("not listed:", line, file=sys.stderr)
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
