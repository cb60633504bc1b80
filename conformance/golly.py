#!/usr/bin/env python3
"""Checks quasilife against Golly, on the patterns that come with Golly (Debian's package `golly`).

Every Life-like or Generations pattern without B0, on an open plane, a :P or a plain :T, must load and agree with
bgolly at once and 256 generations later. Any other file must either agree too or be refused with its reason. So must
random patterns in random hexagonal rules agree. With --hashlife, seven large patterns must also reach their known
populations, both with ample memory and with so little that it must be collected.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from os import cpu_count
from pathlib import Path

GENERATIONS = 256
TIMEOUT_SECONDS = 300
HEXAGONAL_PATTERNS = 60
HEXAGONAL_GENERATIONS = 40
LIFE_LIKE = re.compile(r"(B[1-8]*(/?S[0-8]*)?|S[0-8]*/?B[1-8]*|[0-8]*/[1-8]*)[VH]?(:[PT]\d+(,\d+)?)?", re.IGNORECASE)
GENERATIONS_RULE = re.compile(r"[0-8]*/[1-8]*/\d+[VH]?(:[PT]\d+(,\d+)?)?")

# The file, the generations, the population that bgolly 3.3 gives, and a memory limit that is less than the run needs.
HASHLIFE_JOBS = [
    ("metapixel-galaxy.mc.gz", "2^22", 6_138_530, "24M"),
    ("metapixel-parity64.mc.gz", "2^22", 136_296_772, "96M"),
    ("metapixel-p216-gun.mc.gz", "2^20", 122_028_190, "64M"),
    ("demonoid-c512-hashlife-friendly.mc.gz", "2^20", 106_639, "96M"),
    ("gotts-dots.mc", "2^36", 107_922_840_411, "64M"),
    ("logarithmic-width.mc", "2^26", 4_768, "64M"),
    ("catacryst.mc", "2^26", 2_322_555_087, "48M"),
]


class Mismatch(Exception):
    """quasilife did not do what it should."""


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise Mismatch(f"{what}: {str(found)[:200]}, not {str(expected)[:200]}")


def execute(*words: object) -> subprocess.CompletedProcess[str]:
    command = [str(word) for word in words]
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS, check=False
    )


@dataclass
class Quasilife:
    binary: Path

    def output(self, *words: object) -> str:
        done = execute(self.binary, "run", *words)
        expect(f"the status ({done.stderr.strip()})", done.returncode, 0)
        return done.stdout

    def population(self, *words: object) -> int:
        return int(json.loads(self.output(*words, "--json"))["population"])

    def tree(self, path: Path) -> list[str]:
        """The nodes of a pattern's macrocell file, which are the same for the same cells in the same places."""
        return [line for line in self.output(path, "--format", "mc").splitlines() if not line.startswith("#")]

    def states(self, path: Path, *words: object) -> str:
        """Every cell that is not dead, with its state."""
        return self.output(path, *words, "--format", "qlife").partition("\ntiles\n")[2]


def bgolly(algorithm: str, path: Path, generation: int, *words: object) -> list[int]:
    """The populations at the file's own generation and at the given one."""
    done = execute("bgolly", "-a", algorithm, "-m", generation, "-i", GENERATIONS, *words, path)
    counts = [int(count.replace(",", "")) for count in re.findall(r"^[\d,]+: ([\d,]+)$", done.stdout, re.MULTILINE)]
    if not counts:
        raise Mismatch(f"bgolly could not run {path.name}: {done.stderr.strip()}")
    return [counts[0], counts[-1]]


def text_of(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1").replace("\r", "\n")


def rule_of(text: str) -> str:
    for pattern in (r"^x *=.*rule *= *(\S+)", r"^#GOLLY +(\S+)", r"^#RULE +(\S+)", r"^#[Rr] +(\S+) *$"):
        if found := re.search(pattern, text, re.MULTILINE):
            return found[1]
    return "B3/S23"


def without_history(text: str) -> str:
    """A LifeHistory file as the Life file that it stands for."""
    header = re.search(r"^x *=.*", text, re.MULTILINE)
    assert header
    body = text[header.end() :].translate(str.maketrans(".ABCDEF", "bobobob"))
    return text[: header.end()].replace("LifeHistory", "B3/S23") + body


def check_pattern(quasilife: Quasilife, path: Path, scratch: Path) -> str:
    is_pattern = path.suffix not in (".zip", ".lua")
    text = text_of(path) if is_pattern else ""
    rule = rule_of(text)
    loaded = execute(quasilife.binary, "run", path, "--json")
    if loaded.returncode != 0:
        if is_pattern and (LIFE_LIKE.fullmatch(rule) or GENERATIONS_RULE.fullmatch(rule)):
            raise Mismatch(f"refused: {loaded.stderr.strip()}")
        expect("the status and lines of a refusal", (loaded.returncode, len(loaded.stderr.splitlines())), (1, 1))
        name = rule.partition(":")[0][:50]
        reason = f'rule "{name}' if is_pattern else "zip archive" if path.suffix == ".zip" else "starts no format"
        if reason not in loaded.stderr:
            raise Mismatch(f"the refusal lacks {reason!r}: {loaded.stderr.strip()}")
        return "refused with the reason"
    expect("a file that is no pattern was read", is_pattern, True)

    theirs = path
    if rule.startswith("LifeHistory"):
        theirs = scratch / "life.rle"
        theirs.write_text(without_history(text), encoding="latin-1")
    is_two_state = theirs != path or LIFE_LIKE.fullmatch(rule)
    algorithm = "HashLife" if is_two_state else "Generations" if GENERATIONS_RULE.fullmatch(rule) else "RuleLoader"
    start = json.loads(loaded.stdout)
    has_tree = is_two_state and start["tiling"] == "square"
    our_end, their_end = scratch / ("ours.mc" if has_tree else "ours.rle"), scratch / "theirs.mc"
    populations = [start["population"], quasilife.population(path, "--generations", GENERATIONS, "-o", our_end)]
    expect(
        "the populations", populations, bgolly(algorithm, theirs, start["generation"] + GENERATIONS, "-o", their_end)
    )
    if not has_tree:
        expect("the last cells", quasilife.states(our_end), quasilife.states(their_end))
        expect("our RLE file's population in bgolly", bgolly(algorithm, our_end, 0)[0], populations[1])
        return "of more states or on hexagons agree"
    expect("the last cells", quasilife.tree(our_end), quasilife.tree(their_end))
    expect("our macrocell file's population in bgolly", bgolly(algorithm, our_end, 0)[0], populations[1])
    if populations[0] < 100_000:
        for written in (scratch / "start.rle", scratch / "start.lif"):
            quasilife.output(path, "-o", written)
            expect(
                f"our {written.suffix} file's population in bgolly", bgolly(algorithm, written, 0)[0], populations[0]
            )
    return "of two states agree" if theirs == path else "in LifeHistory agree as Life"


def random_hexagonal_pattern(seed: int) -> tuple[str, int]:
    """An RLE file, in a Life-like or a Generations rule, on the plane or a bounded grid; and its number of states."""
    draw = random.Random(seed)
    births, survivals = ("".join(str(count) for count in range(least, 7) if draw.random() < 0.4) for least in (1, 0))
    states = draw.choice([2, 2, 3, 5])
    rule = f"B{births or 2}/S{survivals}" if states == 2 else f"{survivals}/{births or 2}/{states}"
    grid = draw.choice(["", "", ":T30,26", ":P30,26"])
    symbols = "bo" if states == 2 else ".ABCD"[:states]
    rows = "$\n".join("".join(draw.choices(symbols, k=20)) for _ in range(16))
    return f"#CXRLE Pos=-9,-7\nx = 20, y = 16, rule = {rule}H{grid}\n{rows}!\n", states


def check_hexagonal(quasilife: Quasilife, seed: int, scratch: Path) -> str:
    """bgolly also reads what we write halfway, and runs it on."""
    text, states = random_hexagonal_pattern(seed)
    start, halfway, their_end = scratch / "start.rle", scratch / "halfway.rle", scratch / "theirs.mc"
    start.write_text(text)
    quasilife.output(start, "--generations", HEXAGONAL_GENERATIONS // 2, "-o", halfway)
    ours = quasilife.states(start, "--generations", HEXAGONAL_GENERATIONS)
    for path in (start, halfway):
        algorithm = "HashLife" if states == 2 else "Generations"
        execute("bgolly", "-a", algorithm, "-m", HEXAGONAL_GENERATIONS, "-i", 1, "-o", their_end, path)
        expect(f"the last cells from {path.name}", ours, quasilife.states(their_end))
        their_end.unlink()
    return "random hexagonal patterns agree"


def check_hashlife(quasilife: Quasilife, path: Path, generations: str, population: int, memory: str, _: Path) -> str:
    for limit in ("4G", memory):
        found = quasilife.population(path, "--engine", "hashlife", "--generations", generations, "--memory", limit)
        expect(f"the population with {limit} of memory", found, population)
    return "HashLife populations agree"


def outcome(job: tuple[Path, Callable[[Path], str]]) -> str:
    path, check = job
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return check(Path(scratch))
        except (Mismatch, subprocess.TimeoutExpired) as error:
            print(f"{path}: {error}", file=sys.stderr)
            return "FAILED"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the quasilife command")
    parser.add_argument("--patterns", type=Path, default=Path("/usr/share/golly/Patterns"), help="Golly's collection")
    parser.add_argument("--hashlife", action="store_true", help="also run the seven long HashLife jobs")
    arguments = parser.parse_args()
    quasilife = Quasilife(arguments.binary.resolve())

    paths = sorted(path for path in arguments.patterns.rglob("*") if path.is_file())
    if not paths:
        parser.error(f"{arguments.patterns} holds no patterns; install golly")
    jobs: list[tuple[Path, Callable[[Path], str]]] = [(path, partial(check_pattern, quasilife, path)) for path in paths]
    for seed in range(HEXAGONAL_PATTERNS):
        jobs.append((Path(f"hexagonal pattern {seed}"), partial(check_hexagonal, quasilife, seed)))
    for name, generations, population, memory in HASHLIFE_JOBS if arguments.hashlife else []:
        path = arguments.patterns / "HashLife" / name
        jobs.append((path, partial(check_hashlife, quasilife, path, generations, population, memory)))
    with ThreadPoolExecutor(cpu_count()) as pool:
        outcomes = Counter(pool.map(outcome, jobs))
    for kind, count in outcomes.most_common():
        print(f"{count:4} {kind}")
    return 1 if outcomes["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
