"""The library's messages, as someone at a window reads them."""

import logging
import os
from pathlib import Path

from xlbayes.errors import InputError, Setting, in_words, listing


def sentence(words: str) -> str:
    """The words with a capital letter first, and the rest as they are."""
    return words[:1].upper() + words[1:]


def label(name: str) -> str:
    """What a form calls a parameter or an input."""
    return sentence(name.replace("_", " "))


def spelled(name: str, value: Setting) -> str:
    """A library parameter as the control that sets it."""
    if value is None or isinstance(value, bool):
        return f"“{label(name)}”"
    return f"“{label(name)}: {value if isinstance(value, str) else listing(value)}”"


def said(message: object, folder: Path) -> str:
    """A message without the part of each path that every file here shares."""
    return str(message).replace(f"{folder}{os.sep}", "").replace(f"{folder.as_posix()}/", "")


def problem(error: BaseException) -> InputError:
    """Any failure as one that can be shown."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError | MemoryError):
        return InputError(in_words(error))
    logging.getLogger("xlbayes").error("Unexpected error", exc_info=error)
    return InputError(f"xlbayes has a fault: {type(error).__name__}. Your files are unharmed.")
