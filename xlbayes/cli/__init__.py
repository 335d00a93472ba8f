"""The command line. Each command imports what it needs, so that help appears at once."""

import atexit
import gc
import io
import os
import sys
from typing import NoReturn

import click

from xlbayes import __version__
from xlbayes.cli import analyze, app, batch, grade, hosts, options, pool, quiz, teach
from xlbayes.errors import SPELLING, AmbiguityError, InputError, in_words


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__)
def xlbayes() -> None:
    """Bayesian updating, signal detection and learning from experience, inside spreadsheets.

    Start with: xlbayes app
    """


for command in (
    app.app,
    teach.build,
    teach.template,
    teach.functions,
    teach.papers,
    batch.batch,
    quiz.quiz,
    grade.grade,
    pool.pool,
    analyze.analyze,
    hosts.install,
    hosts.uninstall,
    hosts.doctor,
):
    xlbayes.add_command(options.refusing_repeats(command))


def main() -> None:
    """Run a command, and turn any error into one message."""
    # Imports and workbooks make many objects and little garbage: sweeping took a fifth of the time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here repays starting its threads
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    spelling = SPELLING.set(options.spelled)
    try:
        sys.exit(xlbayes(prog_name="xlbayes", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.UsageError as error:
        hint = f" See: {error.ctx.command_path} --help" if error.ctx else ""
        _fail(error.format_message() + hint, 2)
    except AmbiguityError as error:
        click.echo(f"xlbayes: {error}", err=True)
        sys.exit(1)
    except InputError as error:
        _fail(str(error), 1)
    except (OSError, MemoryError) as error:
        _fail(in_words(error), 1)
    except click.Abort:
        _fail("Stopped.", 130)
    finally:
        SPELLING.reset(spelling)


def _fail(message: str, code: int) -> NoReturn:
    click.echo(f"xlbayes: {' '.join(message.splitlines())}", err=True)
    sys.exit(code)
