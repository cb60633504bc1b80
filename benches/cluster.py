#!/usr/bin/env python3
"""Times one study on one and on two single-thread Dask workers, and measures what each task costs the client.

It needs the installed package with its `cluster` extra, two cores, and nothing else running. The study is the default
one, with as many soups as keep two workers busy for the given time, and each run fills a new store. The scheduler is a
process of its own, so the client's processor time is that of submitting, receiving, adding and committing alone.
"""

import argparse
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, get_task_stream

import quasilife

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@dataclass
class Run:
    """What a study took, and what it found."""

    seconds: float
    client_seconds: float
    task_seconds: list[float]
    report: str


@contextmanager
def dask(*words: str) -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-m", "dask", *words, *LOOPBACK], stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def cluster(workers: int) -> Iterator[Client]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", "--port", str(port)))
        for _ in range(workers):
            stack.enter_context(dask("worker", address, "--nthreads", "1", "--no-nanny"))
        client = stack.enter_context(Client(address, timeout=120))
        client.wait_for_workers(workers)
        # Importing is no part of the time.
        quasilife.soups(soups=1000, client=client)
        yield client


def timed(workers: int, soups: int) -> Run:
    with cluster(workers) as client, tempfile.TemporaryDirectory() as folder, get_task_stream(client) as stream:
        wall, processor = time.perf_counter(), time.process_time()
        results = quasilife.soups(soups=soups, client=client, db=Path(folder, "study.db"), progress=False)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
    spans = [span for task in stream.data for span in task["startstops"] if span["action"] == "compute"]
    run = Run(wall, processor, [span["stop"] - span["start"] for span in spans], results.json())
    print(f"{workers} worker(s): {2 * soups:,} soups in {wall:.1f} s, in {len(spans)} tasks", flush=True)
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=90, help="about how long two workers should take")
    seconds = parser.parse_args().seconds

    trial = quasilife.soups(time=5, threads=1, progress=False)
    soups = int(sum(row["soups"] for row in trial.summary) / 5 * seconds)
    one, two = timed(1, soups), timed(2, soups)
    if one.report != two.report:
        sys.exit("The two reports differ.")
    print(f"Two workers against one: {one.seconds / two.seconds:.2f} times as fast")
    tasks, work = len(two.task_seconds), sum(two.task_seconds)
    print(
        f"The client's cost: {1000 * two.client_seconds / tasks:.0f} ms for a task of {work / tasks:.1f} s on average"
    )
    print(f"At that cost, one core of the client is full at {work / two.client_seconds:.0f} worker threads")


if __name__ == "__main__":
    main()
