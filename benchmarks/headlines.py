"""The headline ratios"""

import sys
import tempfile
import time
from contextlib import chdir

from benchmarks import (
    analysis,
    calc,
    cells,
    choices,
    classroom,
    commands,
    forecasts,
    ratings,
    waits,
)
from benchmarks.timing import measured


def rows(rng):
    parts = {
        "Workbooks of a batch": classroom.against_xlsxwriter(rng),
        "Marking": classroom.marking(rng, students=20),
        "Pooling": classroom.pooling(rng, games=["gambler"]),
        "Feedback": classroom.feedback(rng, students=300),
        "Rating fits": ratings.against_clm(rng),
        "Meta-d′": ratings.against_metadpy(rng, singly=False),
        "Learner fits": choices.study(rng, 1000, sampled=10),
        "ROC_AUC": analysis.against_scikit_learn(rng, 1_000_000),
        "BRIER_SUMMARY": forecasts.against_decompose(rng),
        "An xlsx report": analysis.report(rng),
        "Whole analyses": waits.rows(rng),
        "`build`": commands.builds(["sdt", "experience"]),
        "`batch`": commands.shipped_batch(),
        "The app's start": commands.app_start(),
        "One cell": cells.one_cell(rng),
        "Sliders in LibreOffice": calc.sliders(rng, ["bayes"]),
        "The gradebook in LibreOffice": calc.gradebooks(rng),
    }
    for work, part in parts.items():
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            found = list(measured(work, part))
        print(f"{work}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
        yield from found
