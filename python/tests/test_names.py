"""The command, Python and the viewer have one way to tell what a user means by a name."""

import asyncio
import base64
import json
import subprocess
import sys

import pytest
from tornado.websocket import websocket_connect

import quasilife as ql

BAT = next(entry for entry in ql.catalogue("kite-dart") if entry["name"] == "bat")
RULES = {
    "goucher-glider": "goucher",
    "Goucher's glider": "goucher",
    "the Goucher’s Glider": "goucher",
    "gouchers-glider": "goucher",
    "Imai glider": "B2/S/C4",
    "Imai's glider": "B2/S/C4",
    "The Bat": "B3/S23",
    BAT["code"]: "B3/S23",
    BAT["class"]: "B3/S23",
    BAT["pattern"]: "B3/S23",
    "xq4_153": "B3/S23",
}


@pytest.fixture
def viewer():
    """Gives a new board one order, and gives the frame that answers it."""
    command = [sys.executable, "-m", "quasilife", "view", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().strip().replace("http", "ws") + "board"

        async def answer(order, body):
            socket = await websocket_connect(address)
            for message in ['{"do": "clear"}', f"{json.dumps(order)}\n{body}"]:
                await socket.write_message(message)
            while True:
                data = await socket.read_message()
                frame = json.loads(data[4:][: int.from_bytes(data[:4], "little")])
                if frame["heard"] == 2:
                    socket.close()
                    return frame
                await socket.write_message('{"do": "seen"}')

        yield lambda order, body: asyncio.run(answer(order, body))
        server.kill()


def test_the_command_python_and_the_viewer_take_the_same_names(viewer):
    link, paste = {"do": "link", "kind": "object", "age": 0}, {"do": "paste", "at": [0, 0, 0, 0]}

    def run(name):
        arguments = [sys.executable, "-m", "quasilife", "run", "--object", name, "--format", "qlife"]
        return subprocess.run(arguments, capture_output=True, check=False)

    for name, rule in RULES.items():
        pattern = ql.Pattern.from_object(name)
        assert pattern.rule == rule, name
        assert ql.Pattern.parse(run(name).stdout) == pattern, name
        assert ql.Pattern.parse(base64.urlsafe_b64decode(viewer(link, name)["start"]["packed"] + "==")) == pattern, name
        pasted = viewer(paste, name)
        assert not pasted["errors"] and (pasted["hand"] or pasted["heading"]["rule"] == rule), name

    with pytest.raises(ValueError, match="the catalogue has no"):
        ql.Pattern.from_object("Goucher's bat")
    assert b"the catalogue has no" in run("Goucher's bat").stderr
    assert viewer(link, "Goucher's bat")["errors"] and viewer(paste, "Goucher's bat")["errors"]
