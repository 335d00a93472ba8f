"""Options on how ratings and scores are written."""

import click

from xlbayes.cli.analyze.shared import values

order = click.option(
    "--order",
    metavar="A,B,C",
    multiple=True,
    help="The values from lowest to highest, if they are words. Or repeat it for each.",
)
real = values("real", "A number that looks like a missing-value code, but is data.")
bare = click.option(
    "--bare",
    type=click.Choice(["percent", "fraction"], case_sensitive=False),
    help="What the numbers without % are, in a column where others have it.",
)
thousands = click.option(
    "--thousands",
    type=click.Choice(["comma", "point", "none"], case_sensitive=False),
    help="The mark that separates thousands.",
)
