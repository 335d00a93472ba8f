"""Analyse your own data: a path, several paths, or a pandas or polars data frame.

Each analysis takes its command's options as keywords, and gives a `Result`.
"""

from collections.abc import Callable, Mapping
from inspect import signature
from textwrap import fill
from typing import TYPE_CHECKING, Any, ParamSpec, cast

from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.confidence import ConfidenceRequest
from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.options.parameters import Parameter
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.ratings import RatingsRequest
from xlbayes.analysis.results.result import Result as Result
from xlbayes.analysis.roc import RocRequest
from xlbayes.analysis.steps import run
from xlbayes.analysis.trials import TrialsRequest
from xlbayes.errors import InputError, Reading
from xlbayes.tables.source import TableSource

if TYPE_CHECKING:
    from xlbayes.analysis.reading.preview import Preview
    from xlbayes.analysis.suggestions import Suggestion

P = ParamSpec("P")

#: Each analysis's declaration, by name. Front ends are generated from these.
ANALYSES: dict[str, type[Request]] = {}

_HELP = """{summary}

A Code is a value in a column: text, a number or a boolean. A dict gives columns their values.

Parameters
----------
data : path, list of paths, or pandas or polars DataFrame
    Several files are pooled.
{parameters}
progress : callable, optional
    Called with how many steps are done, and how many there are.

Returns
-------
Result
    With `tables`, a dict of data frames; `methods`, the text; and `save`.

Raises
------
AmbiguityError
    If the data allow several readings. Pass one back through `with_reading`.
InputError
    If the data or a parameter cannot be used.

{examples}
"""


def _analysis(declared: Callable[P, Request]) -> Callable[P, Result]:
    """List an analysis, and give its function."""

    def function(*args: P.args, **keywords: P.kwargs) -> Result:
        return run(declared(*args, **keywords))

    request = cast(type[Request], declared)
    name = request.__module__.rpartition(".")[2]
    ANALYSES[name] = request
    parameters, whole = request.parameters(), signature(request)
    data, progress = whole.parameters["data"], whole.parameters["progress"]
    typed = [whole.parameters[each.name].replace(annotation=_type(each)) for each in parameters]
    vars(function)["__signature__"] = whole.replace(
        parameters=[data, *typed, progress], return_annotation=Result
    )
    summary, examples = request.about()
    described = "\n".join(map(_described, parameters))
    function.__doc__ = _HELP.format(summary=summary, parameters=described, examples=examples)
    function.__name__ = function.__qualname__ = name
    return function


def _type(parameter: Parameter[Any, Any]) -> str:
    optional = parameter.default is None and not parameter.required
    return f"{parameter.accepts} | None" if optional else parameter.accepts


def _described(parameter: Parameter[Any, Any]) -> str:
    optional = "" if parameter.required else ", optional"
    text = fill(parameter.help, 88, initial_indent="    ", subsequent_indent="    ")
    return f"{parameter.name} : {parameter.accepts}{optional}\n{text}"


trials = _analysis(TrialsRequest)
ratings = _analysis(RatingsRequest)
confidence = _analysis(ConfidenceRequest)
roc = _analysis(RocRequest)
choices = _analysis(ChoicesRequest)
forecasts = _analysis(ForecastsRequest)


def with_reading(keywords: Mapping[str, Any], reading: Reading) -> dict[str, Any]:
    """A call's keywords, with one of an `AmbiguityError`'s readings added as the answer.

    A parameter that takes several values keeps those that it had.
    """
    if not reading.options:
        raise InputError(f"No parameter gives this reading, so change the data. {reading.meaning}.")
    repeatable = {
        p.name: p for each in ANALYSES.values() for p in each.parameters() if p.repeatable
    }
    merged = {**keywords, **reading.options}
    for name in reading.options.keys() & repeatable.keys():
        convert = repeatable[name].convert
        merged[name] = [*convert(keywords.get(name)), *convert(reading.options[name])]
    return merged


def preview(data: TableSource, sheet: str | None = None, encoding: str | None = None) -> "Preview":
    """One table as it is read: its `head`, number of `rows`, each column's `codes`, and `notes`."""
    from xlbayes.analysis.reading.preview import pooled

    return pooled([data], sheet, encoding)


def suggest(preview: "Preview", analysis: str | None = None) -> "Suggestion":
    """The likely `analysis` of a previewed table and its call's `keywords`, for you to confirm.

    What the columns' names and values do not settle is left out.
    """
    from xlbayes.analysis import suggestions

    return suggestions.suggest(preview, analysis)
