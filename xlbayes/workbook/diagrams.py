"""Figures that are made of cells: trees and small tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from xlbayes.formula.expr import Num
from xlbayes.workbook import style
from xlbayes.workbook.dashboard import Dashboard, Figure
from xlbayes.workbook.page import Box
from xlbayes.workbook.style import Style

_NODE = Style(size=10, fill=style.PAPER, align="center", shrink=True)
_BRANCH = Style(edge_colour=style.GREY)


@dataclass(frozen=True)
class Node:
    """A box of a tree, and those under it."""

    label: Num
    value: Num = None
    branches: Sequence["Node"] = ()
    colour: str | None = None
    name: str | None = None

    @property
    def leaves(self) -> int:
        return sum(branch.leaves for branch in self.branches) or 1


def tree(board: Dashboard, title: str, root: Node, number: str) -> Figure:
    """A tree that grows downwards. Each node is a label over a live number.

    Without a title, its root stands in the first row.
    """

    def draw(box: Box) -> None:
        if title:
            board.put(box.row, box.column, title, style.HEADING, across=box.columns - 1)
        slot = box.columns // root.leaves // 4 * 4
        half = slot // 2 - 1

        def place(node: Node, row: int, left: int) -> int:
            """Draw a node and all below it. Returns the column that begins at its middle."""
            rows = 1 if node.value is None else 2
            lefts = accumulate((slot * branch.leaves for branch in node.branches), initial=left)
            below = [
                place(b, row + rows + 2, x) for b, x in zip(node.branches, lefts, strict=False)
            ]
            middle = (below[0] + below[-1]) // 2 if below else left + slot // 2
            look = _NODE.tinted(node.colour) if node.colour else _NODE
            reach = half + 2 if below else half
            label = replace(look, bold=True, colour=style.NAVY) if node.value is None else look
            board.put(row, middle - reach, node.label, label, across=2 * reach)
            if node.value is not None:
                look = replace(look, bold=True, size=11, number=number)
                board.result_at(row + 1, middle - reach, node.value, look, 2 * reach, node.name)
            if below:
                board.put(row + rows, middle, "", replace(_BRANCH, edges="l"))
                for column in range(below[0], below[-1] + 1):
                    edges = ("l" if column in below else "") + ("t" if column < below[-1] else "")
                    board.put(row + rows + 1, column, "", replace(_BRANCH, edges=edges))
            return middle

        top = box.row + 1 if title else box.row
        place(root, top, box.column + (box.columns - slot * root.leaves) // 2)

    return draw


def spans(box: Box, widths: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first column and the width of each part of a row."""
    return zip(accumulate(widths, initial=box.column), widths, strict=False)


def header(
    board: Dashboard, box: Box, row: int, widths: Sequence[int], texts: Sequence[Num]
) -> None:
    """A row of a small table's headings."""
    for (column, across), text in zip(spans(box, widths), texts, strict=True):
        board.put(row, column, text, style.SHORT_HEADER, across=across)
