"""The pith command that the wheel carries."""

import os
import signal
import subprocess
import sys

PATH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "pith.exe" if os.name == "nt" else "pith")


def main() -> None:
    arguments = [PATH, *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(arguments))
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PATH, arguments)
