"""Commands for a whole class."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from xlbayes.cli import options
from xlbayes.errors import count

if TYPE_CHECKING:
    from xlbayes.workbook.page import Formulas


@click.command()
@click.argument("source", metavar="TEMPLATE")
@click.argument("table", type=options.PATH)
@click.option(
    "-o", "--output", type=options.PATH, metavar="DIR", required=True, help="The folder to fill."
)
@click.option("--id", "id_column", metavar="COLUMN", help="The column of ids, if it is not `id`.")
@options.sheet
@options.encoding
@click.option("--moodle", is_flag=True, help="Also write the zip that Moodle hands out.")
@click.option(
    "--jobs", type=click.IntRange(1, 60), metavar="N", help="Cores to use. Default: all, up to 8."
)
@options.formulas
@options.force
def batch(
    source: str, table: Path, output: Path, id_column: str | None, sheet: str | None,
    encoding: str | None, moodle: bool, jobs: int | None, formulas: "Formulas | None", force: bool,
) -> None:  # fmt: skip
    """Build a workbook for each row of a class list or a table of scenarios."""
    from xlbayes.classroom.batch import Batch
    from xlbayes.classroom.paper import Setter
    from xlbayes.classroom.roster import read_roster
    from xlbayes.classroom.template import find

    setter = Setter(find(source), formulas)
    roster = read_roster(table, setter.checks, id_column, sheet, encoding, moodle)
    job = Batch(setter, roster, table, output, moodle=moodle, force=force)
    new, kept = len(job.to_write), len(job.papers) - len(job.to_write)
    with click.progressbar(
        length=new, file=sys.stderr, hidden=new < 50 or not sys.stderr.isatty()
    ) as bar:
        for done in job.write(jobs):
            bar.update(done)
    summary = f"Wrote {count(new, 'workbook')} in {output}"
    if kept:
        summary += f", and kept {kept:,} already there (--force makes them again)"
    click.echo("\n".join([summary, *job.notes]))


@click.command()
@click.argument("key_path", metavar="KEY", type=options.PATH)
@click.argument(
    "sources", metavar="FILES_FOLDERS_OR_ZIP...", type=options.PATH, nargs=-1, required=True
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="FILE",
    required=True,
    help="grades.xlsx or grades.csv.",
)
@click.option(
    "--into", type=options.PATH, metavar="EXPORT.csv", help="Fill in the platform's own export."
)
@click.option("--column", metavar="NAME", help="The column of that export to fill.")
@click.option("--unscaled", is_flag=True, help="Upload points, not scaled to the column's maximum.")
@click.option("--replace-grades", is_flag=True, help="Replace numbers already in that column.")
@options.encoding
@options.force
def grade(key_path: Path, sources: tuple[Path, ...], output: Path, **saving: Any) -> None:
    """Mark the workbooks that students handed in."""
    from xlbayes.classroom.marking.grades import grade

    grades = grade(key_path, sources, ignore=[output, saving["into"] or output])
    notes = grades.save(output, **saving)
    first, *rest = grades.summary
    click.echo("\n".join([f"Wrote {output}: {first}", *rest, *notes]))
