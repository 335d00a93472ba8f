"""Writing many workbooks, on several cores when there are enough to repay starting them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from xlbayes import files
from xlbayes.chunks import chunks
from xlbayes.errors import InputError
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.compiled import AT_ONCE, CompiledWorkbook
from xlbayes.workbook.values import Copy

#: Where to write a workbook, and its fields.
Order: TypeAlias = tuple[Path, Copy]

_WORTH_A_PROCESS = 100  # workbooks, which take about as long as starting a process does
_compiled: CompiledWorkbook  # in a worker


def write_all(
    generator: Generator, orders: Sequence[Order], jobs: int | None, force: bool
) -> Iterator[int]:
    """Yields how many workbooks each step has finished."""
    shares = chunks(orders, AT_ONCE)
    jobs = min(jobs or min(os.cpu_count() or 1, 8), len(orders) // _WORTH_A_PROCESS)
    if jobs < 2:
        yield from (_write(generator.compiled, force, share) for share in shares)
        return
    context = multiprocessing.get_context("spawn")
    template = generator.template
    arguments = template.settings, template.is_of_older_set
    pool = ProcessPoolExecutor(jobs, context, _start_worker, arguments)
    try:
        with _without_main():
            steps = pool.map(partial(_write_in_worker, force), shares)
        yield from steps
    except BrokenExecutor:
        raise InputError("A worker process was stopped. Run the batch again to finish.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _without_main() -> Iterator[None]:
    """A new process would first run the user's script again, unless the script guards itself."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _write(compiled: CompiledWorkbook, force: bool, orders: Sequence[Order]) -> int:
    paths, copies = zip(*orders, strict=True)
    for path, data in zip(paths, compiled.fill_all(copies), strict=True):
        files.write(path, data, force=force)
    return len(orders)


def _write_in_worker(force: bool, orders: Sequence[Order]) -> int:
    return _write(_compiled, force, orders)


def _start_worker(settings: dict[str, Any], is_of_older_set: bool) -> None:
    """A worker leaves Ctrl+C to its parent, and ends when its parent does."""
    global _compiled

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    template = Template.of(settings, "")
    _compiled = Generator(template.of_older_set() if is_of_older_set else template).compiled
