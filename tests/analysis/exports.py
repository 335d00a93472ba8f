"""One small experiment, laid out as each program saves it.

Each person has 20 old and 20 new items in each condition. Person p (from 0) says "old" to 17 − p
old items and 3 + p new ones when it is easy, and to 13 − p and 6 + p when it is hard.
"""

import csv
import random
from typing import NamedTuple

PEOPLE = ["s1", "s2", "s3"]
CONDITIONS = {"easy": (17, 3), "hard": (13, 6)}
#: Hits, misses, false alarms and correct rejections, by person and then by condition.
COUNTS = [
    (hits - p, 20 - hits + p, alarms + p, 20 - alarms - p)
    for p in range(len(PEOPLE))
    for hits, alarms in CONDITIONS.values()
]


class Trial(NamedTuple):
    condition: str
    word: str
    kind: str
    said: str | None  # None is a timeout

    @property
    def right(self):
        return int(self.said == self.kind)


PRACTICE = [Trial("easy", f"try{at}", kind, "old") for at, kind in enumerate(["old", "new"] * 3)]


def trials(p, timeouts=True):
    made = []
    for condition, (hits, alarms) in CONDITIONS.items():
        for kind, yeses in [("old", hits - p), ("new", alarms + p)]:
            answers = ["old"] * yeses + ["new"] * (20 - yeses) + [None] * timeouts
            made += [
                Trial(condition, f"{condition}{kind}{at}", kind, said)
                for at, said in enumerate(answers)
            ]
    random.Random(p).shuffle(made)
    return made


def write(path, rows, above=(), **dialect):
    """Rows are dicts, and need not have the same keys."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, names, **dialect)
        writer.writeheader()
        writer.writerows([*above, *rows])
    return path


def psychopy(folder, scored=True, practice_keys="key_resp", no_key="None", named=True):
    """A file for each person. The second had the keys the other way round."""
    paths = []
    for p, person in enumerate(PEOPLE):
        key = dict(zip(["old", "new", None], [*("fj" if p == 1 else "jf"), no_key], strict=True))
        rows = [{"instr_key.keys": "space", "instr_key.rt": 3.2}]
        for loop, keys, part in [
            ("practice", practice_keys, PRACTICE),
            ("trials", "key_resp", trials(p)),
        ]:
            for at, trial in enumerate(part):
                row = {"word": trial.word, "itemType": trial.kind, "condition": trial.condition}
                row |= {f"{loop}.thisRepN": 0, f"{loop}.thisTrialN": at, f"{loop}.thisN": at}
                row |= {f"{keys}.keys": key[trial.said], f"{keys}.rt": trial.said and 0.4 + at / 97}
                if scored:
                    row |= {"corrAns": key[trial.kind], f"{keys}.corr": trial.right}
                rows.append(row)
            rows.append({"key_resp_2.keys": "space", "key_resp_2.rt": 1.5})
        session = {"participant": person * named, "session": "001", "frameRate": 59.9 + p / 50}
        paths.append(write(folder / f"{person}_memory.csv", [row | session for row in rows]))
    return paths


def jspsych(folder, buttons=False, scored=True):
    """A file for each person, who has no name in it. Fixations carry their trial's data."""
    answer = {"old": 0, "new": 1} if buttons else {"old": "j", "new": "f"}
    plugin = "html-button-response" if buttons else "html-keyboard-response"
    paths = []
    for p, person in enumerate(PEOPLE):
        rows = [{"rt": 2000, "stimulus": '<p class="a">Hello,\npress a key</p>', "response": " "}]
        for task, part in [("practice", PRACTICE), ("response", trials(p))]:
            for at, trial in enumerate(part):
                data = {"status": trial.kind, "condition": trial.condition}
                rows.append({"rt": "null", "stimulus": "+", "response": "null", "task": "fixation"})
                rows[-1] |= data
                rows.append({"rt": 400 + at, "stimulus": f"<b>{trial.word}</b>", "task": task})
                rows[-1] |= data | {"response": answer.get(trial.said, "null")}
                if scored:
                    rows[-1]["correct_response"] = answer[trial.kind]
                    rows[-1]["correct"] = str(bool(trial.right)).lower()
        rows = [row | {"trial_type": plugin, "trial_index": at} for at, row in enumerate(rows)]
        rows.append({"response": '{"age":"20"}', "trial_type": "survey-text"})
        paths.append(write(folder / f"{person}.csv", rows, quoting=csv.QUOTE_ALL))
    return paths


def gorilla(folder, builder=1):
    """A row for each screen of everybody's trials, with the spreadsheet's columns in all."""
    kind, own = ("Zone Type", "") if builder == 1 else ("Response Type", "Spreadsheet: ")
    shown, answered, late = (
        ("fixation", "response_keyboard", "timelimit_screen")
        if builder == 1
        else ("continue", "response", "timedOut")
    )
    rows = []
    for p in range(len(PEOPLE)):
        person = {"Participant Public ID": "BLINDED", "Participant Private ID": 900100 + p}
        person |= {"Participant Status": "complete", "Task Name": "Recognition"}
        rows.append(person | {"Trial Number": "BEGIN TASK"})
        for display, part in [("Practice", PRACTICE), ("Test", trials(p))]:
            for at, trial in enumerate(part, 1):
                row = person | {"Trial Number": at, "display": display, "Reaction Time": 500 + at}
                row |= {f"{own}ANSWER": trial.kind.title(), f"{own}Condition": trial.condition}
                row |= {"Correct": 0, "Incorrect": 1, f"{own}Word": trial.word}
                screen = {kind: late, "Timed Out": 1}
                if trial.said:
                    screen = {kind: answered, "Response": trial.said.title(), "Attempt": 1}
                    screen |= {"Correct": trial.right, "Incorrect": 1 - trial.right}
                rows += [row | {kind: shown}, row | screen]
                if builder == 1 and trial.said and not trial.right:
                    again = {"Response": trial.kind.title(), "Correct": 1, "Incorrect": 0}
                    rows.append(row | screen | again | {"Attempt": 2})
    rows = [{"Event Index": at} | row for at, row in enumerate(rows, 1)]
    return [write(folder / "data_exp_1-v2_task-ab.csv", [*rows, {"Event Index": "END OF FILE"}])]


def qualtrics(folder, item="{kind}_{at}", answers=("Old", "New")):
    """A row for each person, and a column for each of the easy items. The first is a preview."""
    rows = []
    for p, status in [(2, "Survey Preview"), *((p, "IP Address") for p in range(len(PEOPLE)))]:
        row = {"StartDate": "2026-03-01 10:00:00", "Status": status, "Finished": "True"}
        row |= {"Duration (in seconds)": 300 + p, "ResponseId": f"R_{len(rows)}x", "Q1": "Yes"}
        easy = [each for each in trials(p, timeouts=False) if each.condition == "easy"]
        for at, trial in enumerate(sorted(easy), 2):
            name = item.format(kind=trial.kind, at=at)
            row |= {name: answers[trial.said == "new"], f"{name}_Page Submit": 1 + at / 7}
        rows.append(row | {"Q50": 20 + p, "Q51": "Female", "Q52": "Yes"})
    labels = [
        dict.fromkeys(rows[0], "Did you see it?"),
        {name: f'{{"ImportId":"{name}"}}' for name in rows[0]},
    ]
    return [write(folder / "survey.csv", rows, labels)]


def spreadsheet(folder, names=("Subject", "Stimulus", "Response"), stimuli=None, answers=None):
    """Typed by hand, with semicolons."""
    rows = [
        {
            names[0]: person,
            "Trial": at,
            "Difficulty": trial.condition,
            names[1]: (stimuli or {}).get(trial.kind, trial.kind),
            names[2]: (answers or {}).get(trial.said, trial.said or "timeout"),
            "RT": f"0,{400 + at}",
        }
        for p, person in enumerate(PEOPLE)
        for at, trial in enumerate(trials(p), 1)
    ]
    return [write(folder / "typed.csv", rows, delimiter=";")]
