"""From rows to answers and the confidence in each."""

from xlbayes.analysis.confidence import ConfidenceRequest
from xlbayes.analysis.reading.answers import answers_of
from xlbayes.analysis.reading.classes import Coding, with_truth
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.reading.measures import Role, folded, in_categories


def read(request: ConfidenceRequest) -> Dataset[ConfidenceRequest]:
    """The confidence is unsigned."""
    column, order = request.confidence, request.words
    data = observations(request, [*request.coded_columns(), *([column] if order else [])], [column])
    data, truth = with_truth(
        data, Coding(request.stimulus, request.signal, request.noise, "signal", "noise")
    )
    confidence = in_categories(data, column, Role.CONFIDENCE, order, request.notation)
    answers = answers_of(data, truth, request)
    if request.two_sided:
        confidence = folded(confidence, answers.side)
    return Dataset(request, data, design_of(data), truth, answers, (confidence,))
