"""The processes of the binary, which answer one request after the other as cmd/patchdict/driven.go describes."""

import atexit
import contextlib
import io
import json
import os
import subprocess
import weakref
from collections.abc import Sequence
from typing import NamedTuple, cast

from _patchdict_binary import PATH

from ._messages import PatchdictError
from ._progress import Progress


class Answer(NamedTuple):
    """A command's document, or else the parts of its error."""

    document: bytes
    error: dict[str, str]


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [PATH, "--driven"], bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self._input, self._output = cast(io.FileIO, self._process.stdin), cast(io.FileIO, self._process.stdout)
        self._lines = io.BufferedReader(self._output)
        _all.add(self)

    def ask(self, words: Sequence[str]) -> Answer | None:
        """Returns None if the process has ended without a word. Without an answer, the child is of no further use."""
        try:
            if self._begin(words):
                return self._answer()
        except BaseException:
            self.end()
            raise
        self.end()
        return None

    def _begin(self, words: Sequence[str]) -> bool:
        request = memoryview(b"".join(os.fsencode(word) + b"\0" for word in [str(len(words)), *words]))
        with contextlib.suppress(OSError):  # The pipe breaks if the process ends meanwhile.
            while request and self._process.poll() is None:
                request = request[self._input.write(request) :]
        return bool(self._lines.peek(1))

    def _answer(self) -> Answer:
        progress, said = Progress(), b""
        try:
            for line in self._lines:
                kind, _, rest = line.partition(b" ")
                if kind == b"progress":
                    label, done = rest.split()
                    progress.show(label.decode(), float(done))
                elif kind == b"error":
                    return Answer(b"", json.loads(rest))
                elif kind == b"document" and len(document := self._lines.read(int(rest))) == int(rest):
                    return Answer(document, {})
                elif line != b"begun\n":
                    said = said or line
        finally:
            progress.clear()
        cause = said.decode(errors="replace")
        raise PatchdictError(f"patchdict was ended with the status {self._process.wait()}. {cause}".strip())

    def disown(self) -> None:
        """Closes the pipes. The process stops once nobody holds them."""
        self._input.close()
        self._output.close()
        self._process.poll()  # After a fork this finds that there is nothing to wait for.

    def end(self) -> None:
        self.disown()
        self._process.wait()


# A call takes a child from the idle ones, so that each thread has its own. Popping and appending need no lock.
_idle: list[_Child] = []
_all: weakref.WeakSet[_Child] = weakref.WeakSet()


def ask(scratch: str, arguments: Sequence[str], *, anew: bool = False) -> Answer:
    """Runs a command, in a process that is still there from an earlier call or else in a new one.

    With `anew`, a process is started for this command alone, and so has the umask and the user of this moment.
    """
    if any("\0" in argument for argument in arguments):
        raise PatchdictError("a path or a keyword holds a null character")
    folder = None if anew else _working_folder()
    while folder and (child := _take_idle()):
        if answer := child.ask([folder, scratch, *arguments]):
            _idle.append(child)
            return answer
    child = _Child()
    answer = child.ask(["", scratch, *arguments])
    if answer is None:
        raise PatchdictError("patchdict was ended as it began its work")
    if folder:
        _idle.append(child)
    else:
        child.end()
    return answer


def _working_folder() -> str | None:
    """Returns None if the folder was removed or may not be entered. Only a new process can then be in it."""
    try:
        folder = os.getcwd()
    except OSError:
        return None
    return folder if os.access(folder, os.X_OK) else None


def _take_idle() -> _Child | None:
    try:
        return _idle.pop()
    except IndexError:
        return None


def _end_idle() -> None:
    while child := _take_idle():
        child.end()


def _disown_all() -> None:
    """Leaves the children to the process that started them, whose requests would mix with those of its fork."""
    for child in list(_all):
        child.disown()
    _idle.clear()


atexit.register(_end_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
