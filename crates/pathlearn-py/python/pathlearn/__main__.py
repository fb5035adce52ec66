"""The `pathlearn` command."""

import signal
import sys

from . import _core


def main() -> None:
    """Run the command on this process's arguments, and exit with its code."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.command(["pathlearn", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
