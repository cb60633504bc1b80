"""A study on a Dask cluster. Dask places the tasks and runs lost ones again; here ranges are cut and records gathered.

A soup depends only on its setting and number, and records add up in any order. So the ranges can be sized by the
clock, and the results are still those of one process.
"""

import heapq
import socket
import time
from collections.abc import Callable
from typing import Any

from distributed import Client, Future, as_completed

from . import _native
from ._words import Path

COMMIT_SECONDS = 3.0
POLL_SECONDS = 0.02
RECOUNT_SECONDS = 0.5
FIRST_TASK_SOUPS = 64
MOST_GROWTH = 32
SHORTEST_TASK = 1 / 10
"""As a share of the usual task."""


def run_task(version: str, setting: str, start: int, end: int, threads: str) -> tuple[bytes, float]:
    """Runs on a worker: the record of some soups, and the seconds that they took.

    Workers find this function by its name. That and its arguments must stay, for another version to be refused clearly.
    """
    if version != _native.VERSION:
        versions = f"has quasilife {_native.VERSION}, and the client has {version}"
        raise RuntimeError(f"a worker on {socket.gethostname()} {versions}; install the same version on both")
    began = time.perf_counter()
    return _native.run_range(setting, start, end, threads), time.perf_counter() - began


class Spread:
    """One run of a plan on a cluster."""

    def __init__(self, plan: _native.Plan, client: Client, task_seconds: float, threads: str) -> None:
        if not isinstance(client, Client):
            raise TypeError(f"client must be a dask.distributed.Client, not {type(client).__name__}")
        self._plan, self._client, self._task_seconds, self._threads = plan, client, task_seconds, threads
        self._words = [setting[0] for setting in plan.settings()]
        self._sizes = [FIRST_TASK_SOUPS] * len(self._words)
        """For each setting, the soups in a task of the usual length."""
        self._waiting: list[tuple[int, int, int]] = []
        """A heap of the start, setting and end of each range, so that the settings advance together."""
        self._waiting_soups = 0
        self._running: dict[Future[Any], tuple[int, int]] = {}
        """The setting and the number of soups of each task."""
        self._arrivals = as_completed(loop=client.loop, with_results=True, raise_errors=False)

    def run(
        self, db: Path | None, seconds: float, show: Callable[[int], None], total: float
    ) -> tuple[_native.Results, bool]:
        """The results, and whether every soup is done. However it ends, the records that have arrived are stored."""
        ledger = _native.Ledger(self._plan, db)
        try:
            self._waiting = sorted((start, setting, end) for setting, start, end in ledger.missing())
            self._waiting_soups = sum(end - start for start, _, end in self._waiting)
            stored = total - self._waiting_soups if isinstance(total, int) else 0
            finished = self._gather(ledger, time.monotonic() + seconds, lambda done: show(stored + done))
        finally:
            results = ledger.close()
            for future in self._running:
                future.release()
        return results, finished

    def _gather(self, ledger: _native.Ledger, deadline: float, show: Callable[[int], None]) -> bool:
        done = window = 0
        next_commit = next_recount = 0.0
        while self._waiting or self._running:
            if (now := time.monotonic()) >= deadline:
                return False
            if now >= next_recount:
                # A second task for each thread hides the trip to the client. An empty cluster must see work too.
                window, next_recount = 2 * max(1, sum(self._client.nthreads().values())), now + RECOUNT_SECONDS
            while self._waiting and len(self._running) < window:
                self._submit(window, deadline - now)
            if self._arrivals.has_ready():
                done += self._receive(ledger)
                if now >= next_commit:
                    ledger.commit()
                    next_commit = time.monotonic() + COMMIT_SECONDS
            else:
                time.sleep(POLL_SECONDS)
            show(done)
        return True

    def _submit(self, window: int, seconds_left: float) -> None:
        start, setting, end = heapq.heappop(self._waiting)
        # Tasks shorten towards the end, so that the workers stop together, and a time limit cuts off little.
        usual = self._sizes[setting]
        size = min(usual, self._waiting_soups / window, usual * seconds_left / (3 * self._task_seconds))
        pause = min(end, start + max(int(size), int(usual * SHORTEST_TASK), min(usual, FIRST_TASK_SOUPS)))
        if pause < end:
            heapq.heappush(self._waiting, (pause, setting, end))
        self._waiting_soups -= pause - start
        arguments = (_native.VERSION, self._words[setting], start, pause, self._threads)
        future = self._client.submit(run_task, *arguments, pure=False)
        self._running[future] = (setting, pause - start)
        self._arrivals.add(future)

    def _receive(self, ledger: _native.Ledger) -> int:
        future, outcome = next(self._arrivals)
        # A task that failed or was cancelled has its exception in place of a result, and asking again raises it.
        record, seconds = outcome if isinstance(outcome, tuple) and isinstance(outcome[0], bytes) else future.result()
        setting, soups = self._running.pop(future)
        future.release()
        ledger.add(setting, record)
        fitting = soups * self._task_seconds / max(seconds, 1e-6)
        self._sizes[setting] = max(1, int(min(fitting, max(MOST_GROWTH * soups, self._sizes[setting]))))
        return soups
