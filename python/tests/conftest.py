import signal
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True, scope="session")
def hearing_signals():
    """A shell ignores SIGINT in the background, and nohup SIGHUP, so tests that send them would wait for ever."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the package's `quasilife` command, and gives what it printed."""

    def run(words, stdin=None, status=0):
        arguments = [sys.executable, "-m", "quasilife", *words.split()]
        done = subprocess.run(arguments, input=stdin, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run
