"""The `analyze` commands. They load only when they are wanted, so that the others start sooner."""

import click

from xlbayes.cli import options


class _Analyses(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._load()
        return super().get_command(ctx, cmd_name)

    def _load(self) -> None:
        from xlbayes.cli.analyze.commands import COMMANDS

        for command in COMMANDS.values():
            self.add_command(options.refusing_repeats(command))


@click.group(cls=_Analyses)
def analyze() -> None:
    """Analyse your own trials, ratings, scores, forecasts or choices."""
