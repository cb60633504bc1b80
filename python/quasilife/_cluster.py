"""A study on a Dask cluster. Dask places the tasks and runs lost ones again; here ranges are cut and records gathered.

A soup depends only on its setting and number, and records add up in any order. So the ranges can be sized by the
clock, and the results are still those of one process.
"""

import heapq
import socket
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from distributed import Client, Future, KilledWorker, as_completed

from . import _native
from ._words import Path

POLL_SECONDS = 0.02
RECOUNT_SECONDS = 0.5
FIRST_TASK_SOUPS = 64
MOST_GROWTH = 32
SHORTEST_TASK = 1 / 10
"""As a share of the usual task."""


class WorkersDied(KilledWorker, RuntimeError):
    """Workers died again and again on the same soups."""

    def __init__(self, cause: KilledWorker, soups: str) -> None:
        super().__init__(cause.task, cause.last_worker, cause.allowed_failures)
        self._soups = soups

    def __reduce__(self) -> tuple[type["WorkersDied"], tuple[KilledWorker, str]]:
        return WorkersDied, (KilledWorker(*self.args), self._soups)

    def __str__(self) -> str:
        return (
            f"{2 * (self.allowed_failures + 1)} workers died while running soups {self._soups}, the last at "
            f"{self.last_worker.address}. They may lack memory: give them more, or lower tiles or max_reach. "
            "With db, what had arrived is stored, and the same call carries on."
        )


def build() -> str:
    """The version, and a digest of the source, which tells apart builds from different commits."""
    return f"{_native.VERSION}+{_native.SOURCE_DIGEST}"


_open_gpus: dict[str, _native.Gpu] = {}
_opening = threading.Lock()


def shared_gpu(choice: str) -> _native.Gpu:
    """A worker's tasks share its GPU, which then compiles its kernels only once."""
    with _opening:
        if choice not in _open_gpus:
            _open_gpus[choice] = _native.Gpu(choice)
        return _open_gpus[choice]


def run_task(
    version: str, setting: str, start: int, end: int, speed: dict[str, Any]
) -> tuple[bytes, int, str | None, float]:
    """Runs on a worker: the record of some soups, how many a GPU finished, its refusal, and the seconds taken.

    `speed` has `threads` and `gpu`. Workers find this function by its name. That and the number of its arguments must
    stay, for another version to be refused clearly.
    """
    if version != build():
        release = version.partition("+")[0]
        own, other = (build(), version) if release == _native.VERSION else (_native.VERSION, release)
        versions = f"has quasilife {own}, and the client has {other}"
        raise RuntimeError(f"a worker on {socket.gethostname()} {versions}; install the same build on both")
    try:
        gpu = None if speed["gpu"] is None else shared_gpu(speed["gpu"])
        began = time.perf_counter()
        return *_native.run_range(setting, start, end, speed["threads"], gpu), time.perf_counter() - began
    except Exception as failure:
        if speed["gpu"] is None:
            raise
        # A GPU that has failed is opened afresh by the next study.
        with _opening:
            _open_gpus.clear()
        raise type(failure)(f"on {socket.gethostname()}: {failure}") from None


class Spread:
    """One run of a plan on a cluster."""

    def __init__(self, plan: _native.Plan, client: Client, task_seconds: float, speed: dict[str, Any]) -> None:
        if not isinstance(client, Client):
            raise TypeError(f"client must be a dask.distributed.Client, not {type(client).__name__}")
        self._plan, self._client, self._task_seconds, self._speed = plan, client, task_seconds, speed
        self._done = self.soups_on_gpu = 0
        self.refusals: set[str] = set()
        """Why GPUs have left some settings to the CPU."""
        self._words = [setting[0] for setting in plan.settings()]
        self._texts = plan.texts()
        """For each setting, what a worker makes it from. That carries any tiling from a file."""
        self._sizes = [FIRST_TASK_SOUPS] * len(self._words)
        """For each setting, the soups in a task of the usual length."""
        self._waiting: list[tuple[int, int, int]] = []
        """A heap of the start, setting and end of each range, so that the settings advance together."""
        self._waiting_soups = 0
        self._running: dict[Future[Any], tuple[int, int, int]] = {}
        """The start, setting and end of each task."""
        self._retried: set[tuple[int, int, int]] = set()
        """The tasks that Dask has given up on once."""
        self._arrivals = as_completed(loop=client.loop, with_results=True, raise_errors=False)

    def run(
        self, db: Path | None, seconds: float, show: Callable[[int], None], total: float
    ) -> tuple[_native.Results, bool]:
        """The results, and whether every soup is done. However it ends, the records that have arrived are stored."""
        try:
            results = self._plan.gather(db, lambda ranges: self._records(ranges, seconds, show, total))
            return results, not (self._waiting or self._running)
        finally:
            for future in self._running:
                future.release()

    def _records(
        self, ranges: list[tuple[int, int, int]], seconds: float, show: Callable[[int], None], total: float
    ) -> Iterator[tuple[int, bytes]]:
        """Runs some ranges until the time is up, and yields each record as it arrives, after its setting."""
        self._waiting = sorted((start, setting, end) for setting, start, end in ranges)
        self._waiting_soups = sum(end - start for start, _, end in self._waiting)
        stored = total - self._waiting_soups if isinstance(total, int) else 0
        deadline, window, next_recount = time.monotonic() + seconds, 0, 0.0
        while (self._waiting or self._running) and (now := time.monotonic()) < deadline:
            if now >= next_recount:
                # A second task for each thread hides the trip to the client. An empty cluster must see work too.
                window, next_recount = 2 * max(1, sum(self._client.nthreads().values())), now + RECOUNT_SECONDS
            while self._waiting and len(self._running) < window:
                self._submit(window, deadline - now)
            if self._arrivals.has_ready():
                yield from self._receive()
            else:
                time.sleep(POLL_SECONDS)
            show(stored + self._done)

    def _submit(self, window: int, seconds_left: float) -> None:
        start, setting, end = heapq.heappop(self._waiting)
        # Tasks shorten towards the end, so that the workers stop together, and a time limit cuts off little.
        usual = self._sizes[setting]
        size = min(usual, self._waiting_soups / window, usual * seconds_left / (3 * self._task_seconds))
        pause = min(end, start + max(int(size), int(usual * SHORTEST_TASK), min(usual, FIRST_TASK_SOUPS)))
        if pause < end:
            heapq.heappush(self._waiting, (pause, setting, end))
        self._waiting_soups -= pause - start
        self._send(start, setting, pause)

    def _send(self, start: int, setting: int, end: int) -> None:
        future = self._client.submit(run_task, build(), self._texts[setting], start, end, self._speed, pure=False)
        self._running[future] = (start, setting, end)
        self._arrivals.add(future)

    def _receive(self) -> Iterator[tuple[int, bytes]]:
        """Takes in the next task that has ended, and yields its setting and its record, unless it is tried again."""
        future, outcome = next(self._arrivals)
        task = start, setting, end = self._running.pop(future)
        try:
            # A task that failed or was cancelled has its exception in place of a result, and asking again raises it.
            has_result = isinstance(outcome, tuple) and isinstance(outcome[0], bytes)
            record, on_gpu, refusal, seconds = outcome if has_result else future.result()
        except KilledWorker as deaths:
            # A scheduler that ends jobs can kill several workers in a row, through no fault of the task.
            if task in self._retried:
                raise WorkersDied(deaths, f"{start} to {end - 1} of {self._words[setting]}") from None
            self._retried.add(task)
            self._send(*task)
            return
        finally:
            future.release()
        soups = end - start
        self._done += soups
        self.soups_on_gpu += on_gpu
        if refusal is not None:
            self.refusals.add(refusal)
        fitting = soups * self._task_seconds / max(seconds, 1e-6)
        self._sizes[setting] = max(1, int(min(fitting, max(MOST_GROWTH * soups, self._sizes[setting]))))
        yield setting, record
