"""The workbook of a forced-choice or sensory test."""

from xlbayes.analysis.results.answer import answered
from xlbayes.analysis.results.report import COMPUTED, check_size, finish, fixed_page
from xlbayes.analysis.trials.figure import main_chart
from xlbayes.analysis.trials.forced import ForcedChoiceResult, task_in_words
from xlbayes.workbook.page import Book


def forced_report(found: ForcedChoiceResult) -> Book:
    """The answer, any panel's means, the results and the methods."""
    check_size(len(found.groups))
    test = "a difference" if found.panel.similar is None else "similarity"
    lead = f"p is one-sided, and tests for {test}. {COMPUTED}"
    pages = [fixed_page("Results", lead, found.table, found.groups.columns)[0]]
    if found.across:
        pages.insert(0, fixed_page("Panel", lead, found.panel_table, found.groups.columns)[0])
    title = task_in_words(found.panel.task).capitalize()
    return answered(found, finish(found, title, pages), main_chart)
