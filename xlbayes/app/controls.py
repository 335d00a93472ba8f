"""An analysis's parameters as the controls of a form, in the page's own words."""

import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from xlbayes.analyze import ANALYSES
from xlbayes.app import words
from xlbayes.app.choices import READING, Choices, kind
from xlbayes.errors import Setting, fold, listing

if TYPE_CHECKING:
    from xlbayes.analysis.reading.preview import Preview

_TITLES = {
    "trials": "Detection: d′ and bias",
    "ratings": "Ratings: ROC model",
    "confidence": "Metacognition: meta-d′",
    "roc": "Scores: ROC and cut-offs",
    "forecasts": "Forecasts: calibration",
    "choices": "Repeated choices: learning",
}
#: The label and hint of each control that is shown from the start.
_FIRST = {
    "task": ("Task", ""),
    "stimulus": ("Stimulus", "what was presented"),
    "signal": ("Signal", "which is the target"),
    "response": ("Response", "what was answered"),
    "yes": ("Yes", "if it differs from the signal"),
    "correct": ("Correct", "right or wrong"),
    "rating": ("Rating", "higher means signal"),
    "confidence": ("Confidence", "higher is surer"),
    "score": ("Score", "a test or marker"),
    "label": ("True state", "what each case is"),
    "positive": ("Positive", "what is to be found"),
    "lower_is_positive": ("Lower scores mean positive", ""),
    "forecast": ("Forecast", "a probability"),
    "outcome": ("Outcome", "what happened"),
    "event": ("Event", "what was forecast"),
    "choice": ("Choice", "the option taken"),
    "risky": ("Risky option", ""),
    "payoff": ("Payoff", "what it paid"),
    "participant": ("Participant", "who it was"),
    "by": ("Conditions", "a result for each"),
    "where": ("Where", "keep only these rows"),
}
#: The controls under More choices. Any other gets its own name, and the library's help.
_MORE = {
    "noise": ("Noise", "if there are other stimuli too"),
    "no": ("No", "if there are other responses too"),
    "negative": ("Negative", "if there are other states too"),
    "nonevent": ("Not the event", "if there are other outcomes too"),
    "safe": ("Safe option", "if there are other choices too"),
    "incorrect": ("Wrong", "besides the usual codes"),
    "between": ("Groups", "each with its own people"),
    "count": ("Count", "trials or cases in each row"),
    "counts": ("Table of counts", "lowest rating first"),
    "similar": ("Similarity limit", "a share who can tell, such as 20%"),
    "correction": ("Correction", "for rates of 0 and 1"),
    "swap_keys": ("Swap keys", "yes and no swap in these rows"),
    "below_chance": ("Far below chance", "such people, in the summary"),
    "shared_noise": ("Shared noise", "conditions with the same noise trials"),
    "bins": ("Slider levels", "cut it into this many"),
    "two_sided": ("Confidence runs from one answer to the other", ""),
    "order": ("Order of words", "lowest first, with commas between"),
    "lower": ("Reversed score", "lower is positive for this one"),
    "cutoff": ("Cut-off", "such as 4, or marker=4"),
    "specificity": ("At specificity", "such as 90%"),
    "cluster": ("Cluster", "its rows are not independent"),
    "threshold": ("Threshold", "calls the event; usually 50%"),
    "encoding": ("Alphabet", ""),
    "percent": ("In percent", "though it has no sign"),
    "time": ("Time", "the order of a series"),
    "trial": ("Trial order", "block first, then trial"),
    "reset": ("Game", "learning starts afresh in each"),
    "risky_top": ("Largest risky payoff", "if it never came up"),
    "safe_top": ("Largest safe payoff", "if it never came up"),
    "require": ("Not empty", "drop rows that lack it"),
    "missing": ("Missing", "a code such as 99, or age=99"),
}
#: The analysis asks about these when they matter, so they are shown only if they have a value.
_ASKED = {
    *("keep_empty", "drop_empty", "exact", "merge", "skip_check", "real", "bare", "thousands"),
    *("limits", "up_to_one", "no_payoff", "percent", "one_scale"),
}
#: The first of each pair moves under More choices while the second has a value.
_INSTEAD = [("response", "rating"), ("confidence", "rating"), ("yes", "correct")]
_INSTEAD += [(name, "counts") for name in ("stimulus", "response", "confidence", "rating")]
_OPTIONS = {
    "yes-no": "Yes or no",
    **{f"{m}afc": f"Forced choice among {m}" for m in range(2, 9)},
    "loglinear": "Log-linear",
    "half": "Half a trial",
    "omit": "Leave out",
}
SIGNS = {"=": "is", "!=": "is not", "<": "is below", "<=": "is at most"}
SIGNS |= {">": "is above", ">=": "is at least"}


class Control(NamedTuple):
    """One parameter on the form."""

    name: str
    kind: str
    label: str
    hint: str
    values: list[Any]
    several: bool
    options: dict[str, str]  # of a choice: each value's words
    column: str  # whose codes are chosen
    applies: bool  # or else it is hidden, and only keeps its value
    is_first: bool  # or else it is under More choices
    is_suggested: bool
    is_needed: bool  # it must have a value, and has none

    @property
    def in_words(self) -> str:
        """Its values, as they are read out."""
        from xlbayes.tables.columns import shown

        if self.kind in ("filter", "match"):
            return listing(f"{c} {SIGNS[sign]} {shown(v.strip())}" for c, sign, v in self.values)
        texts = (self.options.get(each) or shown(each) for each in self.values)
        return "" if self.kind == "flag" else listing(texts)


def titles() -> dict[str, str]:
    """What the list of analyses calls each."""
    return {name: _TITLES.get(name, words.label(name)) for name in ANALYSES}


def label(name: str) -> str:
    """What the page calls a parameter."""
    return (_FIRST.get(name) or _MORE.get(name) or [words.label(name)])[0]


def spelled(name: str, value: Setting) -> str:
    """A parameter in the library's messages, as the control that sets it."""
    if value is None or isinstance(value, bool):
        return f"“{label(name)}”"
    values = [value] if isinstance(value, str) else value
    return f"“{label(name)}: {listing(_OPTIONS.get(each, each) for each in values)}”"


def named(text: str, choices: Choices) -> list[str]:
    """The parameters that a message of the library's speaks of, in its order."""
    names = {label(name): name for name in choices.parameters if name not in READING}
    return [names[each] for each in re.findall("“([^”:]+)", text) if each in names]


def at_fault(message: str, choices: Choices) -> str | None:
    """The control beside which an error stands: the first that it names by label or by column."""
    signs = [(f"“{re.escape(label(name))}[”:]", name) for name in named(message, choices)]
    signs += [
        (rf"(^|: ){column} |column '{column}'", name)
        for name, values in choices.entries.items()
        if kind(choices.parameters[name]) in ("column", "pair", "filter")
        for column in (re.escape(getattr(each, "column", each)) for each in values if each)
    ]
    found = ((re.search(sign, message), name) for sign, name in signs if choices.applies(name))
    places = [(match.start(), name) for match, name in found if match]
    return min(places, key=lambda each: each[0])[1] if places else None


def controls(
    choices: Choices, suggested: Choices | None, wanted: Collection[str], more: Collection[str]
) -> list[Control]:
    """The controls that apply or have a value. Any with a value, or `wanted`, is in sight.

    Those in `more` were under More choices when the form was sent, and stay there.
    """
    found, entries = [], choices.entries
    second = {name for name, other in _INSTEAD if other in entries}
    for name, each in sorted(choices.parameters.items(), key=lambda each: each[0] != "task"):
        values, is_wanted = entries.get(name, []), name in wanted
        applies = choices.applies(name) and (name not in _ASKED or is_wanted or bool(values))
        if name in READING or not (applies or values):
            continue
        help = re.sub(r"`(\w+)`", lambda quoted: spelled(quoted[1], None), each.help)
        is_usual = name in _FIRST or not (name in _MORE or each.rare)
        offered = [*([] if each.default else [""]), *getattr(each, "choices", []), *values]
        found.append(
            Control(
                name,
                kind(each),
                *(_FIRST.get(name) or _MORE.get(name) or (label(name), help)),
                values,
                each.repeatable,
                {v: _OPTIONS.get(v, words.label(v)) for v in offered if kind(each) == "choice"},
                entries.get(getattr(each, "of", ""), [""])[0],
                applies,
                name not in more if values else is_wanted or (is_usual and name not in second),
                bool(applies and values and suggested and suggested.entries.get(name) == values),
                (each.required or name == "signal") and not values,
            )
        )
    return found


def columns(preview: "Preview", files: int) -> Mapping[str, Mapping[str, int]]:
    """The codes of each column that can be chosen. Among several files, their name is one."""
    from xlbayes.analysis.reading.files import FILE

    is_offered = files > 1 and FILE not in map(fold, preview.codes)
    return preview.codes | ({FILE: {}} if is_offered else {})


def roles(shown: Collection[Control], header: Collection[str]) -> list[tuple[int, str]]:
    """The place of each column with the labels that it is chosen under, those with any first."""
    chosen = [
        (fold(getattr(value, "column", value)), each.label)
        for each in shown
        if each.applies and each.kind in ("column", "pair", "filter", "match")
        for value in each.values
    ]
    labels = (dict.fromkeys(text for name, text in chosen if name == fold(c)) for c in header)
    return sorted(enumerate(map(listing, labels)), key=lambda each: not each[1])
