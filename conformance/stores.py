"""Kills a study again and again, merges shards in every order and denies a store room, and checks that nothing is lost.

usage: stores.py QUASILIFE [KILLS]
"""

import itertools
import json
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDY = "soup --tiles 300 --density 0.3,0.5 --max-generations 120 --threads 1"


class Lab:
    """A folder in which the program is run."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder

    def output(self, words: str) -> bytes:
        return subprocess.run([self.program, *words.split()], cwd=self.folder, check=True, capture_output=True).stdout

    def most_soups(self, store: str) -> int:
        settings = json.loads(self.output(f"report {store} --json"))["settings"]
        return int(max(setting["soups"] for setting in settings))

    def is_resumable(self, store: str) -> bool:
        """Whether a store, once extended, is as an unbroken run."""
        study = f"{STUDY} --soups {self.most_soups(store) + 100}"
        self.output(f"{study} --db {store}")
        return self.output(f"report {store} --json") == self.output(f"{study} --json")


def kill_faults(lab: Lab, kills: int) -> list[str]:
    chance, journal, cut_short = random.Random(1), lab.folder / "killed.db-journal", 0
    command = [str(lab.program), *f"{STUDY} --time 1h --db killed.db".split()]

    def journal_time() -> int | None:
        try:
            return journal.stat().st_mtime_ns
        except FileNotFoundError:
            return None

    for kill in range(kills):
        # A journal that was barely begun is left until the next commit.
        stale = (None, journal_time())
        with subprocess.Popen(command, cwd=lab.folder, stderr=subprocess.DEVNULL) as process:
            time.sleep(chance.uniform(0, 0.4) if kill % 2 else 0.2)
            # Every other kill waits for a commit to begin, and falls within it or just after.
            while kill % 2 == 0 and journal_time() in stale and process.poll() is None:
                time.sleep(0.0002)
            time.sleep(0.05 * chance.random() ** 2)
            process.kill()
        if process.returncode != -signal.SIGKILL:
            return [f"run {kill} of the study ended by itself, with status {process.returncode}"]
        cut_short += journal_time() not in stale
    print(f"{cut_short} of {kills} kills fell within a commit, and {lab.most_soups('killed.db')} soups were stored.")
    return [] if lab.is_resumable("killed.db") else ["a study that was killed differs from an unbroken one"]


def merge_faults(lab: Lab) -> list[str]:
    shards = {"a": (0, 77), "b": (77, 9001), "c": (9001, 10000), "within-b": (100, 300)}
    for name, (first, end) in shards.items():
        lab.output(f"{STUDY} --first {first} --soups {end - first} --db {name}")
    whole, faults = lab.output(f"{STUDY} --soups 10000 --json"), []
    for number, order in enumerate(itertools.permutations(shards)):
        lab.output(f"merge {' '.join(order)} -o {number}.db")
        if lab.output(f"report {number}.db --json") != whole:
            faults.append(f"shards merged as {order} differ from one run")
    return faults


def room_faults(lab: Lab) -> list[str]:
    lab.output(f"{STUDY} --soups 100 --db small.db")
    room = (lab.folder / "small.db").stat().st_size

    def confine() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [str(lab.program), *f"{STUDY} --time 1m --db small.db".split()]
    ended = subprocess.run(command, cwd=lab.folder, check=False, capture_output=True, text=True, preexec_fn=confine)
    if ended.returncode != 1 or "what was stored is safe" not in ended.stderr:
        return [f"a store with no room gave status {ended.returncode}: {ended.stderr}"]
    return [] if lab.most_soups("small.db") >= 100 and lab.is_resumable("small.db") else ["a full store was harmed"]


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(sys.argv[1]).resolve(), Path(folder))
        faults = kill_faults(lab, int(sys.argv[2]) if sys.argv[2:] else 200) + merge_faults(lab) + room_faults(lab)
    print("\n".join(faults) or "Killed, merged or out of room, a study ends as an unbroken one does.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
