"""The likely analysis, columns and codes of a table, for a user to confirm.

`roles` says what speaks for a column, `rows` finds the trials, `surveys` stacks items, `study`
settles what the analyses share, and `calls` makes each one's keywords.
What names and values leave open is left out.
"""

from typing import Any, NamedTuple

from xlbayes.analysis.reading.classes import Level
from xlbayes.analysis.reading.preview import Preview
from xlbayes.analysis.suggestions.calls import CALLS, likeliest
from xlbayes.analysis.suggestions.sample import Column, Sample
from xlbayes.analysis.suggestions.study import Study
from xlbayes.analysis.suggestions.surveys import survey_of
from xlbayes.errors import pick


class Suggestion(NamedTuple):
    """An analysis's name, and keywords of its call: texts, lists of texts, and True for a flag."""

    analysis: str
    keywords: dict[str, Any]


def suggest(preview: Preview, analysis: str | None = None) -> Suggestion:
    """For the analysis that is named, or else for the likeliest."""
    plain = Study(Sample.of(preview.sample, preview.sample_files), preview.rows)
    study = survey_of(preview, plain) or plain
    name = pick(analysis, CALLS, "analysis") if analysis else likeliest(study)
    keywords = CALLS[name](study) | study.filters
    return Suggestion(name, {key: _plain(value) for key, value in keywords.items() if value})


def _plain(value: object) -> object:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, Level):
        return value.label
    return value.name if isinstance(value, Column) else value
