"""What every analysis gives."""

from dataclasses import dataclass

from xlbayes.analysis.groups import Groups
from xlbayes.tables.output import Row


@dataclass(frozen=True)
class Findings:
    groups: Groups
    table: list[Row]  # under its header; NaN where a figure is undefined
    methods: list[str]

    @property
    def other_tables(self) -> dict[str, list[Row]]:
        return {}
