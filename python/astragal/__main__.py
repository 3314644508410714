"""The `astragal` command."""

import signal
import sys

from . import _engine


def main() -> int:
    # The command deals with Ctrl-C itself, and Python would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _engine.run_command(["astragal", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
