"""An option that takes one value is refused when it is given twice."""

import click
import pytest
from click.testing import CliRunner

from xlbayes.analyze import ANALYSES
from xlbayes.cli import options, xlbayes
from xlbayes.errors import InputError

REPEATABLE = {"settings"}


def commands(group, *path):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, *path, name)
        else:
            yield pytest.param([*path, name], command, id=name)


@pytest.mark.parametrize(("path", "command"), list(commands(xlbayes)))
def test_every_option_of_every_command(path, command):
    declared = ANALYSES[path[-1]].parameters() if path[0] == "analyze" else []
    repeatable = REPEATABLE | {each.name for each in declared if each.repeatable}
    for each in command.params:
        if isinstance(each, click.Option) and not each.is_flag and each.name not in repeatable:
            values = [getattr(each.type, "choices", ["1"])[0]] * each.nargs
            done = CliRunner().invoke(
                xlbayes, [*path, each.opts[0], *values, each.opts[-1], *values]
            )
            assert done.exit_code == 2
            assert f"'{each.opts[-1]}' is given 2 times. Give it once." in done.output


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([], "None half None ()"),
        (["--id", "a", "--rule", "none", "--pair", "x", "y"], "a none ('x', 'y') ()"),
        (["--by", "a", "--by", "b"], "None half None ('a', 'b')"),
    ],
)
def test_values_and_defaults_arrive_as_declared(given, expected):
    @click.command()
    @click.option("--id")
    @click.option("--rule", default="half")
    @click.option("--pair", nargs=2)
    @click.option("--by", multiple=True)
    def command(id, rule, pair, by):
        print(id, rule, pair, by)

    assert CliRunner().invoke(options.refusing_repeats(command), given).output == expected + "\n"


def test_an_input_is_set_once():
    with pytest.raises(InputError, match="--set gives 'prior' twice"):
        options.pairs(["prior=0.1", "Prior=0.2"], "--set")
