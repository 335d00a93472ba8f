"""Write the simulated sample data beside this file."""

import random
from pathlib import Path

rng, here = random.Random(1), Path(__file__).parent

rows = ["participant,condition,block,stimulus,response,confidence,rating"]
for participant in range(1, 7):
    bias = rng.gauss(0, 0.25)
    for condition, dprime in [("easy", 1.8), ("hard", 0.8)]:
        for trial in range(64):
            old = trial % 2
            evidence = rng.gauss(dprime * old, 1 + 0.25 * old) - dprime / 2 - bias
            confidence = min(int(abs(evidence) / 0.6) + 1, 3)
            rating = 3 + confidence if evidence > 0 else 4 - confidence
            block, kinds = "practice" if trial < 4 else "main", ["new", "old"]
            cells = [
                f"p{participant}",
                condition,
                block,
                kinds[old],
                kinds[evidence > 0],
                confidence,
                rating,
            ]
            rows.append(",".join(map(str, cells)))
(here / "simulated-memory.csv").write_text("\n".join(rows) + "\n")

rows = ["diagnosis,marker_a,marker_b"]
for _ in range(120):
    ill, shared = rng.random() < 0.35, rng.gauss(0, 0.6)
    a, b = (10 + 2 * (gap * ill + shared + rng.gauss(0, 0.8)) for gap in (1.5, 0.7))
    rows.append(f"{'ill' if ill else 'well'},{a:.1f},{b:.1f}")
(here / "simulated-markers.csv").write_text("\n".join(rows) + "\n")
