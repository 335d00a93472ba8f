"""A small reader of a quiz that follows Moodle's rules, and shares no code with the writer."""

import re
from base64 import b64decode
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree import ElementTree

NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
START = re.compile(r"\{(\d*):([A-Z_]+):")
EARNS = re.compile(r"=|%(-?\d+)%|")


class Answer(NamedTuple):
    fraction: float
    text: str
    feedback: str


class Part(NamedTuple):
    weight: int
    kind: str
    answers: list[Answer]

    def match(self, entry):
        """The first answer that fits."""
        for answer in self.answers:
            if self.kind == "MULTICHOICE":
                fits = seen(answer.text) == entry
            else:
                value, within = map(
                    float, re.fullmatch(f"({NUMBER}):({NUMBER})", answer.text).groups()
                )
                within += 1e-14 * max(within, abs(value), 1e-14)
                fits = value - within <= entry <= value + within
            if fits:
                return answer
        return Answer(0, "", "")


class Question:
    def __init__(self, element, category):
        self.element, self.category, self.kind = element, category, element.get("type")
        self.name = element.findtext("name/text")
        self.html, self.parts = _without_parts(element.findtext("questiontext/text"))
        self.text = seen(self.html)
        self.solution = seen(element.findtext("generalfeedback/text"))
        self.for_grader = seen(element.findtext("graderinfo/text", ""))
        self.files = {e.get("name"): b64decode(e.text) for e in element.iterfind("*/file")}

    def points(self, entries, mark):
        """What each entry earns where the question is given this mark."""
        total = sum(part.weight for part in self.parts)
        pairs = zip(self.parts, entries, strict=True)
        return [mark * part.weight / total * part.match(entry).fraction for part, entry in pairs]


def read(path):
    questions, category = [], None
    for element in ElementTree.parse(path).getroot():
        if element.get("type") == "category":
            category = element.findtext("category/text").split("/")
        else:
            questions.append(Question(element, category))
    return questions


def seen(html):
    """The text that a browser shows."""
    pieces, parser = [], HTMLParser()
    parser.handle_data = pieces.append
    parser.handle_starttag = lambda tag, _: pieces.append("\n" * (tag == "br"))
    parser.feed(html)
    parser.close()
    return "".join(pieces)


def _without_parts(text):
    parts = []
    while start := START.search(text):
        answers, at = [], start.end() - 1
        while text[at] != "}":
            earns = EARNS.match(text, at + 1)
            at = _end(text, earns.end() + 1, "~#}", ("\\", "&", "&amp;"))
            answer, feedback = text[earns.end() : at], ""
            if text[at] == "#":
                begin, at = at + 1, _end(text, at + 1, "~}", ("\\",))
                feedback = text[begin:at]
            fraction = 1 if earns[0] == "=" else int(earns[1] or 0) / 100
            answers.append(Answer(fraction, _decoded(answer), _decoded(feedback)))
        assert any(answer.fraction == 1 for answer in answers)
        parts.append(Part(int(start[1] or 1), start[2], answers))
        text = f"{text[: start.start()]}☐{text[at + 1 :]}"
    return text, parts


def _end(text, at, stops, escapes):
    while text[at] not in stops or text.endswith(escapes, 0, at):
        at += 1
    return at


def _decoded(text):
    return unescape(text).replace("\\}", "}").replace("\\#", "#")
