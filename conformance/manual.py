#!/usr/bin/env python3
"""Runs the commands of the README and the manual.    manual.py QUASILIFE [PAGE...]

Each page gets an empty folder, and its blocks are taken in order.

- A block that opens as ```json title="bricks.json" is saved as that file.
- In a `console` block, each line that begins with `$ ` is run as it stands. The lines under it must be among those that
  it prints, in order.
- In an `sh` block, each line that calls quasilife must succeed. Long studies are cut short, and what needs a browser or
  a GPU has only its flags checked.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r'^ *```(\w*)(?: title="([^"]+)")?\n(.*?)^ *```$', re.DOTALL | re.MULTILINE)
CALL = re.compile(r"(^|\| *)quasilife ")
MOST_SOUPS = 64
MOST_SEEDS = 2
SECONDS_FOR_A_COMMAND = 120


class PageError(Exception):
    """A page says something that is not so."""


def run(command: str, folder: Path) -> str:
    """What a command prints, on both streams."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=SECONDS_FOR_A_COMMAND,
        check=False,
    )
    if done.returncode != 0:
        raise PageError(f"`{command}` failed:\n{done.stdout[-1000:]}")
    return done.stdout


def cut_short(command: str) -> str:
    """A command of the manual, changed so that it has less work to do."""
    if re.search(r"quasilife view|--gpu", command):
        return f"{command} --help"
    command = re.sub(r" --soups \S+| --seeds \S+", "", command)
    command = re.sub(r"--time \S+", "--time 200ms", command)
    # A large torus takes most of a second to repeat.
    command = command.replace("quasilife soup", f"quasilife soup --soups {1 if '--torus' in command else MOST_SOUPS}")
    return command.replace("quasilife scan", f"quasilife scan --seeds {MOST_SEEDS}")


def check_session(text: str, folder: Path) -> int:
    """Checks a `console` block, and counts its commands."""
    steps = re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]
    for step in steps:
        command, *shown = step.splitlines()
        output = run(command, folder)
        printed = (line.rstrip() for line in output.splitlines())
        for line in shown:
            if line.strip() not in ("", "…") and line not in printed:
                raise PageError(f"`{command}` does not print\n{line}\nin its place. It prints:\n{output[:3000]}")
    return len(steps)


def check_page(page: Path) -> tuple[int, str | None]:
    """How many commands a page has run, and its first fault."""
    count = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            for language, title, block in BLOCK.findall(page.read_text(encoding="utf-8")):
                text = block.replace("\\\n", "")
                if title:
                    (folder / title).write_text(block, encoding="utf-8")
                elif language == "console":
                    count += check_session(text, folder)
                elif language == "sh":
                    for line in filter(CALL.search, map(str.strip, text.splitlines())):
                        run(cut_short(re.sub(r"\s+# .*", "", line)), folder)
                        count += 1
        except (PageError, subprocess.TimeoutExpired) as fault:
            return count, f"{page.parent.name}/{page.name}: {fault}"
    return count, None


def main() -> None:
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    pages = [Path(name) for name in sys.argv[2:]] or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check_page, pages))
    faults = [fault for _, fault in results if fault]
    print(*faults, f"{sum(count for count, _ in results)} commands of {len(pages)} pages ran.", sep="\n\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
