"""Writing many workbooks, on several cores when there are enough to repay starting them."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from xlbayes import files
from xlbayes.classroom.paper import Setter
from xlbayes.classroom.template import find
from xlbayes.errors import InputError
from xlbayes.workbook.compiled import AT_ONCE, CompiledWorkbook
from xlbayes.workbook.page import Formulas
from xlbayes.workbook.values import Copy

Order: TypeAlias = tuple[Path, Copy]

_LEAST_A_CORE = 100  # workbooks, which take about as long as starting a process does


def write_all(
    setter: Setter, orders: Sequence[Order], jobs: int | None, force: bool
) -> Iterator[int]:
    """Yields how many workbooks each step has finished."""
    shares = [orders[first : first + AT_ONCE] for first in range(0, len(orders), AT_ONCE)]
    jobs = min(jobs or min(os.cpu_count() or 1, 8), len(orders) // _LEAST_A_CORE)
    if jobs < 2:
        yield from (_write(setter.compiled, force, share) for share in shares)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield from pool.map(
            partial(_work, setter.template.source, setter.book.formulas, force), shares
        )
    except BrokenExecutor:
        raise InputError("A worker process was stopped. Run the command again to finish.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _write(compiled: CompiledWorkbook, force: bool, orders: Sequence[Order]) -> int:
    paths, copies = zip(*orders, strict=True)
    for path, data in zip(paths, compiled.fill_all(copies), strict=True):
        files.write(path, data, force=force)
    return len(orders)


def _work(source: str, formulas: Formulas, force: bool, orders: Sequence[Order]) -> int:
    return _write(_mould(source, formulas), force, orders)


@cache
def _mould(source: str, formulas: Formulas) -> CompiledWorkbook:
    return CompiledWorkbook(find(source).book(formulas))


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and end when it does, however it does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
