"""A command for each analysis, generated from its declaration."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import click

from xlbayes.analysis.options.parameters import Choice, ColumnPair, Flag, Parameter
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.steps import run
from xlbayes.analyze import ANALYSES
from xlbayes.cli import options
from xlbayes.errors import InputError, count


def _command(name: str, declared: type[Request]) -> click.Command:
    parameters = declared.parameters()
    names = [each.name for each in parameters]

    @click.command(
        name,
        help=declared.about()[0],
        params=[_option(each, names) for each in parameters],
    )
    @click.argument("paths", metavar="FILE...", type=options.PATH, nargs=-1, required=True)
    @click.option(
        "-o", "--output", type=options.PATH, metavar="FILE", help="A .xlsx report or a .csv table."
    )
    @click.option("--table", metavar="NAME", help="The table for a .csv file. Default: results.")
    @click.option(
        "--figures",
        type=options.PATH,
        metavar="DIR",
        help="Draw the group's charts as SVG and PNG.",
    )
    @click.option("--each-person", is_flag=True, help="With --figures, draw each person's too.")
    @options.force
    def command(
        paths: Sequence[Path],
        output: Path | None,
        table: str | None,
        figures: Path | None,
        each_person: bool,
        force: bool,
        **given: Any,
    ) -> None:
        request = declared(paths, **given)
        if output:
            request.check_output(output, table)  # before the work, which may be long
        elif table:
            raise InputError("--table chooses the table of a .csv file. Name the file with -o.")
        if each_person and not figures:
            raise InputError("--each-person adds to the figures. Name their folder with --figures.")
        result = run(request)
        if figures:
            with options.progress_bar() as progress:
                drawn = result.figures(
                    figures,
                    force,
                    each_person=each_person,
                    save=output,
                    table=table,
                    progress=progress,
                )
        elif output:
            result.save(output, force, table=table)
        if output:
            is_csv = output.suffix.lower() == ".csv"
            sentences = result.sentences if is_csv and not table else result.all_sentences
            click.echo("\n".join([result.headline, "", f"Wrote {output}", "", *sentences]))
        else:
            click.echo(str(result))
        if figures:
            click.echo(f"\nWrote {count(len(drawn), 'file')} in {figures}")

    return command


def _option(parameter: Parameter[Any, Any], names: Collection[str]) -> click.Option:
    def spelled(quoted: re.Match[str]) -> str:
        return options.spelled(quoted[1], None) if quoted[1] in names else quoted[0]

    settings: dict[str, Any] = {"metavar": parameter.placeholder or parameter.word or None}
    match parameter:
        case Choice(open_ended=True):
            settings["metavar"] = f"[{'|'.join(parameter.choices)}|...]"
        case Choice():
            settings["type"] = click.Choice(parameter.choices, case_sensitive=False)
        case ColumnPair():
            settings["nargs"] = 2
        case Flag():
            settings["is_flag"] = True
    if parameter.default is not None:
        settings["default"] = parameter.default
    flags = [options.spelled(name, None) for name in (parameter.name, *parameter.aliases)]
    return click.Option(
        [*flags, parameter.name],
        help=re.sub(r"`(\w+)`", spelled, parameter.help),
        required=parameter.required,
        multiple=parameter.repeatable,
        **settings,
    )


COMMANDS = {name: _command(name, declared) for name, declared in ANALYSES.items()}
