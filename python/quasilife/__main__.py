"""The `quasilife` command: the same program that cargo builds."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only makes a note for the interpreter, which does not run again until the command ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
