"""The command that marks what students handed in."""

from pathlib import Path
from typing import Any

import click

import xlbayes
from xlbayes.cli import options


@click.command()
@click.argument("key_path", metavar="KEY", type=options.PATH)
@options.handed_in
@options.output("grades.xlsx or grades.csv.", required=True)
@click.option(
    "--decisions",
    type=options.PATH,
    metavar="FILE",
    help="Apply the points and comments that you typed in a gradebook, or in a table.",
)
@click.option("--latest", is_flag=True, help="Of a student's several files, mark the last.")
@click.option(
    "--feedback", type=options.PATH, metavar="FOLDER", help="Write feedback for each student."
)
@click.option(
    "--into", type=options.PATH, metavar="EXPORT.csv", help="Fill in the platform's own export."
)
@click.option("--column", metavar="NAME", help="The column of that export to fill.")
@click.option(
    "--maximum", type=float, metavar="N", help="What that column is out of, if it does not say."
)
@click.option("--unscaled", is_flag=True, help="Upload points, not scaled to the column's maximum.")
@click.option("--replace-grades", is_flag=True, help="Replace numbers already in that column.")
@options.encoding
@options.force
def grade(
    key_path: Path,
    sources: tuple[Path, ...],
    output: Path,
    decisions: Path | None,
    latest: bool,
    **saving: Any,
) -> None:
    """Mark the workbooks that students handed in."""
    from xlbayes.classroom.marking import feedback

    # What an earlier run wrote may lie among the students' files.
    ignore = [output, saving["into"] or output]
    if folder := saving["feedback"]:
        ignore += {*feedback.workbooks_in(folder), feedback.zip_beside(folder)} - set(sources)
    with options.progress_bar() as progress:
        grades = xlbayes.grade(
            key_path, sources, decisions=decisions, latest=latest, encoding=saving["encoding"],
            ignore=ignore, progress=progress,
        )  # fmt: skip
    if saving["into"]:
        grades = grades.with_export(saving["into"], saving["encoding"])
    with options.progress_bar() as progress:
        notes = grades.save(output, progress=progress, **saving)
    click.echo("\n".join([f"Wrote {output}: {grades}", *notes]))
