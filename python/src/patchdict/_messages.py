"""Errors and warnings, and the command's messages in Python's words."""

import inspect
import re
import warnings
from collections.abc import Callable
from typing import TypeAlias

from ._types import Document


class PatchdictError(ValueError):
    """patchdict has refused an input or a keyword, or has failed."""


class PatchdictWarning(UserWarning):
    """Something was decided for you, or may mislead. `code` is a word for it that never changes."""

    def __init__(self, message: str, code: str = "unknown") -> None:
        super().__init__(message)
        self.code = code


_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
# Only these words are values after a flag. Any other belongs to the sentence.
_WORDS = (
    "true|false|sphere|deflate|joint|orthonormal|overcomplete|ica|convolutional|rows|columns|first|all|auto|color"
    "|separate|white|smeared|photon|span|paper|momentum|subgradient|bfgs|logcosh|robust|sparsity|atoms|dct"
)
_FLAG = re.compile(rf"(?<![\w/.-])--([a-z][a-z-]*)(?:[ =]({_NUMBER}|{_WORDS})\b)?")
_RENAMED = {"lambda": "lambda_", "dict": "dictionary"}
_COMMANDS = {
    "patchdict learn": "patchdict.learn",
    "patchdict inpaint": "patchdict.inpaint",
    "patchdict import": "the command `patchdict import`",
    "patchdict evaluate": "the command `patchdict evaluate`",
}


def _keyword(flag: str) -> str:
    return _RENAMED.get(flag, flag.replace("-", "_")) + "="


def _as_keyword(flag: re.Match[str]) -> str:
    name, value = flag[1], flag[2] or ""
    if value in ("true", "false"):
        value = value.title()
    elif value[:1].isalpha():
        value = f'"{value}"'
    return _keyword(name) + value


def reworded(message: str) -> str:
    """Returns a message of the command with keywords in place of its flags."""
    for command, in_python in _COMMANDS.items():
        message = message.replace(command, in_python)
    return _FLAG.sub(_as_keyword, message)


def error_of(parts: dict[str, str]) -> PatchdictError:
    """Returns the error whose parts the command has reported, as cmd/patchdict/driven.go defines them."""
    if "unknown" in parts:
        return PatchdictError(f"there is no keyword {_keyword(parts['unknown'])}")
    message = reworded(parts["message"])
    if "invalid" in parts:
        message = f"{_keyword(parts['invalid'])} cannot be {parts['value']}: {message}"
    return PatchdictError(message)


# This takes the text of a warning in the command's words, and its code.
Warn: TypeAlias = Callable[[str, str], None]


def warn(message: str, code: str) -> None:
    """Issues a warning at the line that called this package, or scikit-learn's wrappers around it."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in (__package__, "sklearn", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(PatchdictWarning(reworded(message), code), stacklevel=level)


def warn_of(document: Document, about: str = "", warn: Warn = warn) -> None:
    """Issues the warnings of one of the command's documents."""
    for message, code in zip(document.get("warnings", []), document.get("warning_codes", []), strict=True):
        warn(about + message, code)
