"""The small assignment that a new template workbook opens with, for each lesson."""

from typing import Any

_BAYES = {
    "instructions": "The Data sheet has a forecaster's record. 1 means a storm, or a warning.",
    "variables": {"prior": {"from": 0.05, "to": 0.3, "step": 0.05}},
    "data": {
        "rows": 100,
        "columns": {
            "storm": "IF(RAND() < 0.5, 1, 0)",
            "warning": "IF(RAND() < IF(storm = 1, 0.8, 0.3), 1, 0)",
        },
    },
    "questions": [
        {
            "id": "caught",
            "text": "What share of the storms had a warning?",
            "answer": "AVERAGEIF(storm, 1, warning)",
            "solution": "{SUM(storm * warning)} of {SUM(storm)} storms.",
        },
        {
            "id": "posterior",
            "text": "Now storms come on {prior:0%} of days. How likely is one after a warning?",
            "answer": "BAYES_POST(prior, caught, AVERAGEIF(storm, 0, warning))",
            "tolerance": "2%",
            "mistakes": [{"answer": "caught", "feedback": "That leaves out the prior."}],
        },
        {
            "id": "likely",
            "text": "Is a storm then more likely than not?",
            "choices": ["yes", "no"],
            "answer": 'IF(posterior > 0.5, "yes", "no")',
        },
        {"id": "why", "kind": "text", "text": "Why does the prior matter?", "points": 3},
    ],
}
_SDT = {
    "instructions": "The Data sheet has your 100 trials. 1 means a signal, or that you said yes.",
    "variables": {"d": {"from": 0.8, "to": 2, "step": 0.1}, "cut": {"formula": "d / 2 + 0.3"}},
    "data": {
        "rows": 100,
        "hide": ["evidence"],
        "columns": {
            "signal": "IF(RAND() < 0.5, 1, 0)",
            "evidence": "NORMSINV(RAND()) + d * signal",
            "yes": "IF(evidence > cut, 1, 0)",
        },
    },
    "questions": [
        {
            "id": "hit",
            "text": "What is your hit rate?",
            "answer": "SUM(signal * yes) / SUM(signal)",
            "tolerance": "2%",
            "solution": "You said yes on {SUM(signal * yes)} of {SUM(signal)} signal trials.",
            "mistakes": [
                {
                    "answer": "SUM(signal * yes) / 100",
                    "credit": 0.5,
                    "feedback": "Divide by the signal trials only.",
                }
            ],
        },
        {"id": "miss", "text": "And your miss rate?", "answer": "1 - hit"},
        {
            "id": "bias",
            "text": "Did you say yes more often than there was a signal?",
            "choices": ["yes", "no"],
            "answer": 'IF(SUM(yes) > SUM(signal), "yes", "no")',
        },
        {"id": "why", "kind": "text", "text": "What would fewer misses cost?", "points": 3},
    ],
}
_EXPERIENCE = {
    "instructions": "The Data sheet has a gambler's 30 plays. 1 means a win, which pays {prize}.",
    "variables": {
        "prize": {"choose": [8, 10, 12]},
        "chance": {"from": 0.3, "to": 0.5, "step": 0.1},
    },
    "data": {"rows": 30, "columns": {"play": "ROW()", "won": "IF(RAND() < chance, 1, 0)"}},
    "questions": [
        {
            "id": "belief",
            "text": "At first, every chance seemed equally likely. How likely is a win now?",
            "answer": "LEARN_MEAN(SUM(won), 30)",
            "solution": "({SUM(won)} + 1) / (30 + 2) = {belief:0.000}.",
            "mistakes": [
                {"answer": "AVERAGE(won)", "credit": 0.5, "feedback": "That leaves out the prior."}
            ],
        },
        {
            "id": "stay",
            "text": "Is one more play worth more than a sure 4?",
            "choices": ["yes", "no"],
            "answer": 'IF(prize * belief > 4, "yes", "no")',
        },
        {"id": "why", "kind": "text", "text": "Why can early bad luck mislead?", "points": 3},
    ],
}


def example(lesson: str) -> dict[str, Any]:
    """Its settings."""
    own = {"sdt": _SDT, "experience": _EXPERIENCE}.get(lesson, _BAYES)
    return {"lesson": lesson, "title": "Problem set", **own}
