"""An analysis from start to end."""

from importlib import import_module

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.results.result import Result


def run(request: Request) -> Result:
    """Read the data, check them, and compute. The analysis is loaded only now."""
    from xlbayes.analysis.checks import CHECKS
    from xlbayes.analysis.checks.skipping import is_answered

    package = type(request).__module__
    dataset = import_module(".read", package).read(request)
    for check in CHECKS:
        if (doubt := check(dataset)) and not is_answered(doubt, request):
            raise doubt
    result: Result = import_module(".compute", package).compute(dataset)
    request.done(len(request.sources) + 1)
    return result
