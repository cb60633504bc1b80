"""A real scheduler and two worker processes, on loopback."""

import asyncio
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, KilledWorker, LocalCluster

import quasilife as ql
from quasilife import _cluster, _native, _progress

STUDY = {"tiles": 200, "density": [0.2, 0.35], "soups": 3000}
DOOMED_CLIENT = f"""
import itertools, os, signal, sys, time
import distributed, quasilife
from quasilife import _cluster

receive, arrivals = _cluster.Spread._receive, itertools.count(1)
def receive_or_die(*arguments):
    count = next(arrivals)
    # The first records are committed, and the last few before the end never are.
    while count == 6 and not any(row["soups"] for row in quasilife.open_store("study.db").summary):
        time.sleep(0.05)
    if count == 10:
        os.kill(os.getpid(), signal.SIGKILL)
    return receive(*arguments)
_cluster.Spread._receive = receive_or_die
_cluster.MOST_GROWTH = 1
quasilife.soups(**{STUDY}, client=distributed.Client(sys.argv[1]), db="study.db")
"""


@pytest.fixture(scope="module")
def client():
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as cluster, Client(cluster) as client:
        yield client


def reports(db):
    results = ql.open_store(db)
    results.save("report.html")
    return results.json(), Path("report.html").read_bytes()


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    """A store of the same study, from one process."""
    db = tmp_path_factory.mktemp("single") / "study.db"
    ql.soups(**STUDY, threads=1, db=db)
    return db


def before_arrival(monkeypatch, number, act):
    receive, arrivals = _cluster.Spread._receive, itertools.count(1)

    def act_and_receive(*arguments):
        if next(arrivals) == number:
            act()
        return receive(*arguments)

    monkeypatch.setattr(_cluster.Spread, "_receive", act_and_receive)


def test_without_a_store_the_results_are_those_of_one_process(client):
    study = {"tiling": "square", "box": "8x8", "soups": 300, "first": 77}
    assert ql.soups(**study, client=client).json() == ql.soups(**study).json()


def test_a_killed_client_carries_on_to_the_same_report(client, single):
    doomed = subprocess.run([sys.executable, "-c", DOOMED_CLIENT, client.scheduler.address], check=False)
    assert doomed.returncode == -signal.SIGKILL
    assert 0 < sum(row["soups"] for row in ql.open_store("study.db").summary) < 4 * STUDY["soups"]
    ql.soups(**STUDY, client=client, db="study.db")
    assert reports("study.db") == reports(single)


def test_ctrl_c_stores_what_has_arrived_and_a_run_without_the_cluster_carries_on(client, single, monkeypatch):
    before_arrival(monkeypatch, 4, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        ql.soups(**STUDY, client=client, db="study.db")
    assert sum(row["soups"] for row in ql.open_store("study.db").summary) >= 3 * _cluster.FIRST_TASK_SOUPS
    ql.soups(**STUDY, db="study.db")
    assert reports("study.db") == reports(single)


def test_a_time_limit_ends_an_endless_study(client):
    assert not ql.soups(time=0.2, client=client).finished


def test_a_worker_of_another_version_is_refused(client):
    def pose_as(version):
        _native.VERSION = version

    odd = list(client.nthreads())[:1]
    client.run(pose_as, "0.0.1", workers=odd)
    try:
        with pytest.raises(RuntimeError, match=f"has quasilife 0.0.1, and the client has {ql.__version__}"):
            ql.soups(soups=1e9, client=client)
    finally:
        client.run(pose_as, ql.__version__, workers=odd)


def test_a_worker_of_the_same_version_from_other_source_is_refused(client, monkeypatch):
    theirs = _cluster.build()
    monkeypatch.setattr(_native, "SOURCE_DIGEST", "other")
    with pytest.raises(RuntimeError) as caught:
        ql.soups(soups=10, client=client)
    assert f"has quasilife {theirs}, and the client has {ql.__version__}+other" in str(caught.value)


def test_what_has_arrived_is_committed_while_the_rest_is_awaited(client, monkeypatch):
    release = Path("release").absolute()

    def run_or_wait(version, setting, start, end, speed):
        deadline = time.monotonic() + 60
        while end == 192 and not release.exists():
            assert time.monotonic() < deadline, "the other soups were never committed"
            time.sleep(0.02)
        return _cluster.run_task(version, setting, start, end, speed)

    def release_once_stored(_, done):
        if done == 128 and sum(row["soups"] for row in ql.open_store("study.db").summary) == 128:
            release.touch()

    monkeypatch.setattr(_cluster, "run_task", run_or_wait)
    monkeypatch.setattr(_progress.Progress, "__call__", release_once_stored)
    assert ql.soups("rhomb", tiles=20, soups=192, client=client, db="study.db").finished


def test_no_future_is_kept_when_a_study_fails(client, monkeypatch):
    def fail():
        raise OSError("the disk is full")

    before_arrival(monkeypatch, 1, fail)
    with pytest.raises(OSError, match="disk is full") as caught:
        ql.soups(**STUDY, client=client)
    # The traceback keeps the futures alive, so only their release can have dropped them.
    client.sync(asyncio.sleep, 0.2)
    assert caught.tb is not None and not client.futures


def test_rows_are_refused(client):
    with pytest.raises(ValueError, match="tallies, not rows"):
        ql.soups(rows=True, client=client)


def test_a_worker_killed_in_a_task_changes_nothing(client, single, monkeypatch):
    mark = Path("killed").absolute()

    def run_or_die(version, setting, start, end, speed):
        if "rhomb_200_0.35" in setting and start <= 1000 < end and not mark.exists():
            mark.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return _cluster.run_task(version, setting, start, end, speed)

    pids = client.run(os.getpid).values()
    monkeypatch.setattr(_cluster, "run_task", run_or_die)
    assert ql.soups(**STUDY, client=client, db="study.db").finished
    assert int(mark.read_text()) in pids
    assert reports("study.db") == reports(single)


@pytest.mark.parametrize("deaths", [1, 2])
def test_a_task_that_dask_gives_up_on_is_sent_once_more_and_then_named(client, monkeypatch, deaths):
    folder = Path().absolute()

    def run_or_die(version, setting, start, end, speed):
        if len(os.listdir(folder)) < deaths:
            (folder / str(os.getpid())).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return _cluster.run_task(version, setting, start, end, speed)

    client.wait_for_workers(2)
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    monkeypatch.setattr(_cluster, "run_task", run_or_die)
    if deaths == 1:
        assert ql.soups("rhomb", soups=9, client=client).json() == ql.soups("rhomb", soups=9).json()
    else:
        with pytest.raises(KilledWorker, match="2 workers died while running soups 0 to 8 of s1_rhomb_1000_0.35_1"):
            ql.soups("rhomb", soups=9, client=client)


def test_workers_get_a_tiling_whose_file_they_lack(client, tmp_path):
    path = tmp_path / "bricks.json"
    path.write_text('{"periods": [[2, 0], [1, 1]], "polygons": [[[0, 0], [2, 0], [2, 1], [0, 1]]]}')
    alone = ql.soups(path, tiles=100, soups=300, db=tmp_path / "alone.db")
    path.unlink()
    assert ql.soups(tmp_path / "alone.db", tiles=100, soups=300, client=client).json() == alone.json()


def test_workers_carry_fates_and_gliders(client):
    study = {"tiling": "rhomb", "tiles": 12, "rule": "B2/S/C4", "soups": 300, "gliders": True}
    results = ql.soups(**study, client=client)
    assert results.gliders()
    assert results.json() == ql.soups(**study).json()
