"""Holds the Go binary. It is a package of its own so that the command starts without NumPy."""

import os
import sys

PATH = os.path.join(os.path.dirname(__file__), "patchdict.exe" if sys.platform == "win32" else "patchdict")


def main() -> None:
    """Runs the binary as the command patchdict."""
    if sys.platform == "win32":  # There execv would return to the shell at once.
        import subprocess

        sys.exit(subprocess.call([PATH, *sys.argv[1:]]))
    os.execv(PATH, ["patchdict", *sys.argv[1:]])
