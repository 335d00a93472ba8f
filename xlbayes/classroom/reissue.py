"""What a set keeps from one run to the next: its seed, and the tolerances that students read."""

import secrets
from dataclasses import replace

from xlbayes.classroom.key import Key
from xlbayes.classroom.template import Template
from xlbayes.errors import fold, option

#: Those of the shipped assignments and of the manual, from which anyone could work out answers.
PUBLISHED_SEEDS = [
    "replace this with any text that your students do not know",
    "any text the students don't know",
]


def kept_seed(template: Template, earlier: Key | None) -> str:
    """The secret seed that the key is to keep; "" where the template's own is used."""
    if not template.questions or fold(template.seed) not in ("", *PUBLISHED_SEEDS):
        return ""
    if earlier and (earlier.seed or template.seed):
        return earlier.seed
    return secrets.token_hex(16)


def continued(
    template: Template, earlier: Key | None, seed: str, *, force: bool
) -> tuple[Template, list[str]]:
    """The template as this set uses it, and notes on how that differs."""
    notes = []
    if template.questions and not seed and fold(template.seed) in PUBLISHED_SEEDS:
        notes.append(
            "This set keeps its numbers, but they come from a published seed. "
            "For secret ones, make it again in another folder."
        )
    issued = {item.id: item.tolerance for item in earlier.items} if earlier and not force else {}
    questions = []
    for question in template.questions:
        # Format 1 took no tolerance as ± 0.005 and "2%" as ± 0.02, and students were told so.
        told = replace(question.tolerance, kind="absolute")
        if issued.get(question.id) == told != question.tolerance:
            notes.append(
                f"{question.id} keeps the tolerance {told.told} that was handed out. "
                f"To change it, add {option('force', True)}."
            )
            question = replace(question, tolerance=told)
        questions.append(question)
    return replace(template, seed=seed or template.seed, questions=questions), notes
