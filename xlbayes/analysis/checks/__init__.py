"""The checks between reading and computing.

A check is a pure function of a `Dataset`. It gives nothing, or a question or refusal for the user.
"""

from collections.abc import Callable

from xlbayes.analysis.checks import (
    codes,
    coding,
    count_tables,
    design,
    filters,
    forecast_errors,
    missing_values,
    numbers,
    reversed_keys,
    series,
    spellings,
)
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.errors import InputError

#: The first that finds something stops the analysis, so a cause stands before its effects.
CHECKS: list[Callable[[Dataset[Request]], InputError | None]] = [
    design.one_column_in_two_roles,
    design.rounded_ids,
    design.rows_stand_for_many,
    spellings.spellings_that_may_differ,
    filters.filter_drops_a_class,
    coding.shifted_codes,
    codes.named_code_is_absent,
    codes.doubtful_second_code,
    codes.more_than_two_codes,
    codes.one_class_only,
    coding.none_may_be_a_class,
    coding.no_score_in_a_class,
    design.rows_are_not_trials,
    design.numbers_restart_in_groups,
    codes.key_or_timeout,
    filters.filter_drops_right_answers,
    reversed_keys.reversed_keys_are_pooled,
    series.several_people_in_a_series,
    series.rows_out_of_order,
    series.game_comes_back,
    series.more_than_two_options,
    numbers.forecast_out_of_range,
    missing_values.number_may_mean_missing,
    numbers.two_sided_confidence,
    numbers.negative_confidence,
    numbers.probabilities_among_percentages,
    numbers.values_within_a_limit,
    forecast_errors.errors_follow_the_dates,
    series.empty_payoffs,
    series.trial_number_twice,
    count_tables.count_may_mean_missing,
    count_tables.rows_are_not_ratings,
    count_tables.stacked_tables,
    count_tables.row_without_a_rating,
]
