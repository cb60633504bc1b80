"""The signals with which a scheduler or a closing terminal ends a job."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def exiting_cleanly() -> Iterator[None]:
    """Within it, SIGTERM and SIGHUP raise SystemExit, so that work is saved as on Ctrl-C.

    A signal that the program handles or ignores is left alone, and so are both outside the main thread.
    """
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in _ENDING if is_main and signal.getsignal(number) == signal.SIG_DFL]

    def leave(number: int, _: object) -> None:
        # One request often arrives twice, and the second must not cut the saving short.
        for each in taken:
            signal.signal(each, lambda *_: None)
        raise SystemExit(128 + number)

    try:
        for number in taken:
            signal.signal(number, leave)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
