"""What a headline says of the rows: how many counted, how they were read, and which did not."""

from collections import Counter
from typing import NamedTuple

from xlbayes.analysis.reading.answers import Answers
from xlbayes.analysis.reading.classes import ONE, Classes
from xlbayes.analysis.reading.observations import Observations
from xlbayes.analysis.results.wording import Wordings, series, short, were
from xlbayes.errors import count


class Account(NamedTuple):
    """The words on the rows. They are made early, so that a result need not keep the rows."""

    used: str  # such as "768 trials"
    coding: Wordings
    left_out: Wordings


def account_of(data: Observations, used: int, noun: str, *coding: str) -> Account:
    """The `coding` is in clauses. The first two are kept where there is no room for all."""
    clauses = [each for each in coding if each]
    read = [f"{'; '.join(each)}." for each in (clauses, clauses, clauses, clauses[:2])]
    files = len(data.request.files) - len(data.unused)
    return Account(
        count(used, noun) + f" in {files:,} files" * (files > 1),
        [each[0].upper() + each[1:] for each in read],
        _left_out(data, "row" if data.weight is None else noun),
    )


def meant(what: str, classes: Classes) -> str:
    """A clause on the codes of the side that the user named."""
    return f"{what} meant {short(classes.name, 3)} = {short(classes.words(ONE), 5)}"


def answered(answers: Answers) -> str:
    """A clause on how the answers were read."""
    return meant("a right answer" if answers.is_accuracy else "yes", answers.source)


def _left_out(data: Observations, noun: str) -> Wordings:
    reasons = +Counter(data.left_out)
    total, files = reasons.total(), len(data.unused)
    rows, unused = (
        f"{count(total, noun)} {were(total)} left out",
        f"{count(files, 'file')} gave no rows.",
    )
    because = [f"because {short(reason, 8)}" for reason in reasons]
    counted = series((f"{n:,} {why}" for n, why in zip(reasons.values(), because, strict=True)), 3)
    gaps = series((f"{short(name)} in {count(n, noun)}" for name, n in data.gaps.items()), 3)
    said = [
        (
            total,
            f"{rows}: {counted}." if because[1:] else f"{rows} {''.join(because)}.",
            f"{rows}.",
        ),
        (files, unused, unused),
        (len(data.gaps), f"Values were missing for {gaps}.", "Some values were missing."),
    ]
    full = " ".join(sentence for number, sentence, _ in said if number)
    return [full, full, " ".join(sentence for number, _, sentence in said if number)]
