"""The answer that the data are right as they were read, where no other option says so."""

from collections.abc import Callable

from xlbayes.analysis.options.request import Request
from xlbayes.errors import AmbiguityError, InputError, Reading


def skipping(meaning: str, check: Callable[..., object]) -> Reading:
    """The reading in which a check's doubt is unfounded."""
    return Reading(meaning, {"skip_check": check.__name__})


def is_answered(doubt: InputError, request: Request) -> bool:
    """Whether the user has chosen that reading. A check that offers none cannot be skipped."""
    readings = doubt.readings if isinstance(doubt, AmbiguityError) else []
    return any(each.options.get("skip_check") in request.skip_check for each in readings)
