"""Whether a file says what xlbayes would write, though another computer wrote it.

Computers differ in how they pack a zip, end a line and round the last digits of a result.
"""

import lzma
import math
import re
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

#: What a damaged, encrypted or unusual zip file can raise.
DAMAGE = (
    BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    OSError,
    LookupError,
    ValueError,
)

_ZIPS = {".xlsx", ".xlam", ".oxt", ".zip"}
_TEXTS = {".xml", ".rels", ".vml", ".svg", ".csv", ".tsv", ".txt", ".toml", ".json", ".py"}
_PROPERTIES, _SEAL = "docProps/core.xml", re.compile(rb">xlbayes:[0-9a-f]{32}<")
_NUMBER = re.compile(rb"(?<![\w.])(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])")
_UNROUNDED = re.compile(rb"\.\d{10}")  # more decimals than anyone types
_PNG_HEADER = 33  # bytes
_RELATIVE, _ABSOLUTE = 1e-9, 1e-12


def largest(size: int) -> int:
    """The largest file that could say the same as one of `size` bytes, however each is packed."""
    return 50 * size + 10_000


def are_alike(name: str, found: bytes, ours: bytes) -> bool:
    """Whether two files of this name differ only as two computers' do. `found` may be anything."""
    if found == ours:
        return True
    suffix = PurePosixPath(f"_{name}").suffix.lower()  # a workbook has a part called .rels
    if suffix in _ZIPS:
        return _zips_alike(found, ours)
    if suffix == ".png":
        return _pictures_alike(found, ours)
    if name == _PROPERTIES:  # the seal follows from the other parts and their order
        found, ours = _SEAL.sub(b"><", found), _SEAL.sub(b"><", ours)
    return suffix in _TEXTS and _texts_alike(found, ours)


def _zips_alike(found: bytes, ours: bytes) -> bool:
    with suppress(*DAMAGE), ZipFile(BytesIO(found)) as old, ZipFile(BytesIO(ours)) as new:
        if sorted(old.namelist()) != sorted(new.namelist()):
            return False
        for entry in new.infolist():
            with old.open(entry.filename) as part:
                content = part.read(largest(entry.file_size))
            if not are_alike(entry.filename, content, new.read(entry)):
                return False
        return True
    return False


def _pictures_alike(found: bytes, ours: bytes) -> bool:
    from matplotlib.image import imread

    with suppress(*DAMAGE, SyntaxError):
        is_same_size = found[:_PNG_HEADER] == ours[:_PNG_HEADER]
        return is_same_size and bool((imread(BytesIO(found)) == imread(BytesIO(ours))).all())
    return False


def _texts_alike(found: bytes, ours: bytes) -> bool:
    end = b"</row>" if b"</row>" in ours else b"\n"
    old, new = (text.replace(b"\r\n", b"\n").split(end) for text in (found, ours))
    return len(old) == len(new) and all(map(_rows_alike, old, new))


def _rows_alike(found: bytes, ours: bytes) -> bool:
    if found == ours:
        return True
    old, new = _NUMBER.split(found), _NUMBER.split(ours)
    return old[::2] == new[::2] and all(map(_numbers_alike, old[1::2], new[1::2]))


def _numbers_alike(found: bytes, ours: bytes) -> bool:
    """Ids, counts and typed numbers must be equal. Only a result may differ in its last digits."""
    if found == ours:
        return True
    is_result = bool(_UNROUNDED.search(found) or _UNROUNDED.search(ours))
    return is_result and math.isclose(
        float(found), float(ours), rel_tol=_RELATIVE, abs_tol=_ABSOLUTE
    )
