import subprocess
import sys

import pytest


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
