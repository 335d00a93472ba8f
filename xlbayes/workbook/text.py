"""Text as a workbook can hold it."""

import re
from collections.abc import Iterator
from html import escape

from xlbayes.chunks import chunks

MARK = "\ufdd0"  # stands either side of a slot's number
_NOT_TEXT = re.compile(f"[\x00-\x08\x0b-\x1f\ud800-\udfff{MARK}\ufffe\uffff]")


def clean(text: str) -> str:
    """Text without the characters that XML cannot hold, and no longer than a cell allows."""
    return _NOT_TEXT.sub("", text)[:32_767]


def literals(text: str) -> Iterator[str]:
    """Pieces that a formula can hold in quotes. Excel allows 255, and counts an emoji twice."""
    return chunks(text, 120)


def as_xml(text: str) -> str:
    """Clean text, as the content of an element."""
    return escape(clean(text), quote=False)


def inline(text: str) -> str:
    """The rest of a `<c` element that holds text, even text that begins with =."""
    xml = text and as_xml(text)
    return f' t="inlineStr"><is><t xml:space="preserve">{xml}</t></is></c>' if xml else "/>"
