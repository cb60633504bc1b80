"""What holds for every long call, and for the command."""

import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import quasilife as ql
from quasilife import _native, _progress

NOISE = np.random.default_rng(1).random((700, 700)) < 0.35


def soups_in(db):
    try:
        return sum(setting["soups"] for setting in ql.open_store(db).settings)
    except (OSError, ValueError):
        return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ql.soups(soups=1e12),
        lambda: ql.Pattern.goucher_glider("rhomb").step(1e15),
        lambda: ql.Pattern.goucher_glider("rhomb").trace(1e15),
        lambda: ql.is_cycle(NOISE, 10**9),
        lambda: ql.Pattern("rhomb").tiles(nearest=20_000_000),
    ],
)
def test_another_thread_runs_during_a_long_call_and_its_ctrl_c_is_obeyed(call, monkeypatch):
    busy = threading.Event()
    monkeypatch.setattr(_progress.Progress, "__call__", lambda *_: busy.set())
    threading.Thread(target=lambda: busy.wait() and signal.raise_signal(signal.SIGINT), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        call()


def test_ctrl_c_keeps_what_is_done_and_gives_up_the_store(monkeypatch):
    seen = []

    def interrupt(_, done):
        if done:
            seen.append(done)
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(_progress.Progress, "__call__", interrupt)
        with pytest.raises(KeyboardInterrupt):
            ql.soups("rhomb", soups=1e12, db="a.db")
    stored = soups_in("a.db")
    assert stored >= seen[0]
    assert ql.soups("rhomb", soups=stored + 1, db="a.db").summary[0]["soups"] == stored + 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_script_that_is_told_to_end_saves_and_cleans_up(number):
    script = "import quasilife; quasilife.soups('rhomb', soups=1e12, threads=1, db='a.db', csv='rows.csv')"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            wait_until(lambda: soups_in("a.db"))
        finally:
            process.send_signal(number)
    assert process.returncode == 128 + number
    assert os.listdir() == ["a.db"]


def test_progress_shows_when_asked_for_and_not_in_a_log(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    ql.soups(soups=1e9, time=0.2)
    assert capsys.readouterr().err == ""
    ql.soups(soups=1e9, time=0.2, progress=True)
    assert "/2.00G" in capsys.readouterr().err


def test_a_panic_is_an_ordinary_exception_and_prints_nothing(capfd):
    with pytest.raises(RuntimeError, match=r"(?s)please report.*lib\.rs.*asked for") as caught:
        _native._panic()
    assert caught.type is ql.InternalError
    assert capfd.readouterr().err == ""


def test_the_command_has_its_name_version_and_statuses(command):
    assert command("--version") == f"quasilife {ql.__version__}\n"
    assert "Usage: quasilife" in command("frobnicate", status=2)
    assert "absent.rle" in command("run absent.rle", status=1)


def test_the_command_obeys_ctrl_c():
    arguments = [sys.executable, "-m", "quasilife", "soup", "--soups", "1e12", "--threads", "1", "--db", "a.db"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: soups_in("a.db"))
        finally:
            process.send_signal(signal.SIGINT)
        assert "They are stored" in process.communicate()[1]
    assert process.returncode == 130
