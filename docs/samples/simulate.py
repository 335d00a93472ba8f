"""Write the simulated sample data beside this file."""

import math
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

# Two forecasters see much the same signs of rain, and the bold one overstates them.
rng = random.Random(6)
rows = ["week,day,careful,bold,weather"]
for day in range(364):
    odds = rng.lognormvariate(-1, 1.5)
    careful, bold = odds * rng.lognormvariate(0, 0.3), (odds * rng.lognormvariate(0.3, 0.5)) ** 2.5
    said = (f"{min(max(each / (1 + each), 0.01), 0.99):.2f}" for each in (careful, bold))
    weather = "rain" if rng.random() < odds / (1 + odds) else "dry"
    rows.append(",".join([str(day // 7 + 1), str(day % 7 + 1), *said, weather]))
(here / "simulated-forecasts.csv").write_text("\n".join(rows) + "\n")

# A patient's two eyes are alike.
rng, rows = random.Random(2), ["patient,site,eye,diagnosis,thickness"]
for patient in range(1, 81):
    site, ill, own = "north" if patient <= 40 else "south", rng.random() < 0.4, rng.gauss(0, 8)
    for eye in ("left", "right"):
        thickness = 95 - (16 if site == "north" else 9) * ill + own + rng.gauss(0, 4)
        rows.append(f"p{patient},{site},{eye},{'ill' if ill else 'well'},{thickness:.0f}")
(here / "simulated-eyes.csv").write_text("\n".join(rows) + "\n")

rng = random.Random(2)
rows = ["participant,condition,stimulus,response,confidence"]
for participant in range(1, 13):
    dprime, bias, sides = rng.gauss(1.5, 0.3), rng.gauss(0, 0.15), ["left", "right"]
    for condition, blur in [("rested", 0.3), ("tired", 0.9)]:  # noise in confidence alone
        for trial in range(160):
            evidence = rng.gauss(dprime * (trial % 2 - 0.5), 1) - bias
            confidence = min(max(int(rng.gauss(abs(evidence), blur) / 0.5) + 1, 1), 4)
            answer = sides[evidence > 0]
            rows.append(f"p{participant},{condition},{sides[trial % 2]},{answer},{confidence}")
(here / "simulated-confidence.csv").write_text("\n".join(rows) + "\n")

# p1 to p4 are Bayesians, p5 to p8 hot-stove learners, and p9 to p12 recency learners.
rng, rows = random.Random(2), ["participant,problem,trial,choice,payoff"]
for participant in range(12):
    for problem, prize, chance in [("common", 4, 0.8), ("rare", 10, 0.3)]:
        tops, paid, values = [3, prize], [[], []], [3 / 2, prize / 2]
        for trial in range(1, 101):
            risky = rng.random() < 1 / (1 + math.exp(-10 * (values[1] - values[0]) / prize))
            payoff = 0 if risky and rng.random() > chance else tops[risky]
            (seen := paid[risky]).append(payoff)
            values[risky] = [
                (tops[risky] + sum(seen)) / (len(seen) + 2),
                sum(seen) / len(seen),
                values[risky] + 0.3 * (payoff - values[risky]),
            ][participant // 4]
            choice = "risky" if risky else "safe"
            rows.append(f"p{participant + 1},{problem},{trial},{choice},{payoff}")
(here / "simulated-choices.csv").write_text("\n".join(rows) + "\n")

# Assessors differ in how often they pick the odd sample.
rng, rows = random.Random(2), ["assessor,product,replicate,correct"]
for assessor in range(1, 13):
    own = rng.gauss(0, 0.12)
    for product, share in [("less sugar", 0.7), ("less salt", 0.42)]:
        rows += [
            f"a{assessor},{product},{n},{int(rng.random() < share + own)}" for n in range(1, 7)
        ]
(here / "simulated-triangle.csv").write_text("\n".join(rows) + "\n")
