"""Tables of trials, written as counts."""

OLD = "--stimulus kind --signal old"
YES = f"{OLD} --response key --yes y"


def table(header, rows):
    """`rows` says how often each line occurs."""
    return f"{header}\n" + "".join(f"{line}\n" * n for line, n in rows.items())


def session(counts=(18, 2, 4, 16), yes="y", no="n", before=""):
    lines = [f"{before}{kind},{key}" for kind in ("old", "new") for key in (yes, no)]
    return dict(zip(lines, counts, strict=True))


def counts(rows):
    """Hits, misses, false alarms, correct rejections and missing, for each row."""
    names = ("hits", "misses", "false_alarms", "correct_rejections", "missing")
    assert isinstance(rows, list), rows.stderr
    return [[int(row[name]) for name in names] for row in rows]


def outcomes(readings):
    return {options: counts(rows) for options, rows in readings.items()}
