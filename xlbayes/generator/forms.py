"""The tables of a template workbook. Stored templates are read by these names and headings."""

from typing import NamedTuple

from xlbayes.questions import KINDS
from xlbayes.questions.question import TemplateColumn

HELP = "Help"  # the heading of a column that is never read
MARK = "▼ "  # begins the help above a row of headings
NO_SHEETS = "none"
YES_NO = ("yes", "no")

#: The rows of the Settings sheet, each with its help.
ABOUT = {
    "lesson": "Whose sheets each student gets beside the questions.",
    "title": "At the top of each student's workbook.",
    "instructions": "Above the questions. {d} shows a student's own number.",
    "sheets": "Empty for those whose inputs you set, or none, or some of:",
    "follow_through": "The share of the points for an answer that follows from an earlier slip.",
    "sliders": "A scroll bar beside each number on the lesson's sheets.",
    "formulas": "native works anywhere; lambda needs Excel 365 or 2024.",
    "seed": "Leave it empty, and a secret one is kept in the answer key.",
    "format": "The version of these settings. Leave it as it is.",
}
#: Its further rows, which TOML has under [rules].
RULES = {
    "late": "Optional: what each day begun costs late work, as points or as 10% of the maximum.",
    "due": "For Blackboard and Brightspace, which do not say who was late: 2027-03-01 17:00",
    "missing": "Optional: the total of a student who handed in nothing, such as 0.",
    "bare_percent": "With yes, 69 counts as 69% where the answer is a share.",
}


class Form(NamedTuple):
    """A table on a sheet. Its first column says what each row is about."""

    sheet: str
    columns: list[TemplateColumn]


_DRAWN = [
    TemplateColumn("choose", "Choose from", 150, "Or one of a list, such as 8; 10; 12"),
    TemplateColumn("from", "From", 70, "Or a number from…"),
    TemplateColumn("to", "To", 70, "…up to…"),
    TemplateColumn("step", "Step", 70, "…in steps of"),
]
_SETTING = [
    TemplateColumn("name", "Setting", 190),
    TemplateColumn("value", "Value", 310),
    TemplateColumn("", HELP, 350),
]

SETTINGS, ROWS = Form("Settings", _SETTING), Form("Data", _SETTING)
INPUTS = Form(
    "Settings",
    [
        TemplateColumn("name", "Input", 190, "Optional: what the lesson's own sheets open with"),
        TemplateColumn("value", "Value", 310, "The same for everyone"),
        TemplateColumn("", HELP, 350),
        *_DRAWN,
    ],
)
VARIABLES = Form(
    "Variables",
    [
        TemplateColumn("name", "Variable", 170, "Letters, digits and _"),
        TemplateColumn("value", "Value", 150, "The same for everyone"),
        *_DRAWN,
        TemplateColumn("formula", "Formula", 380, "Or worked out from others, such as d / 2 + 0.3"),
    ],
)
COLUMNS = Form(
    "Data",
    [
        TemplateColumn("name", "Column", 190, "Letters, digits and _"),
        TemplateColumn(
            "formula", "Formula", 330, "For each row. RAND() is luck, and ROW() its number."
        ),
        TemplateColumn(
            "hide", "Hide", 380, "With yes, it is never written into a student's file.", YES_NO
        ),
    ],
)
QUESTIONS = Form(
    "Questions",
    [
        TemplateColumn("id", "ID", 80, "Later answers may use it"),
        TemplateColumn(
            "text", "Question", 250, "{d} shows a student's own number, and {p:0%} formats it"
        ),
        TemplateColumn("kind", "Kind", 75, "You mark text yourself", tuple(KINDS)),
        TemplateColumn(
            "answer", "Answer", 240, "A formula, with or without its =, or one of the choices"
        ),
        *sorted({column for kind in KINDS.values() for column in kind.columns}),
        TemplateColumn("points", "Points", 60, "1 if empty"),
        TemplateColumn("solution", "Solution", 210, "Students read it in their feedback"),
        TemplateColumn("follow_through", "Follow through", 110, "If not as on Settings"),
    ],
)
MISTAKES = Form(
    "Mistakes",
    [
        TemplateColumn("question", "Question ID", 130, "From the Questions sheet"),
        TemplateColumn(
            "answer", "Wrong answer", 360, "The formula or choice that the mistake leads to"
        ),
        TemplateColumn("credit", "Credit", 130, "A share of the points, such as 50%"),
        TemplateColumn("feedback", "Feedback", 480, "What a student who makes it will read"),
    ],
)
#: Earlier workbooks lack this sheet, so it is not among the FORMS that each must have.
RUBRIC = Form(
    "Rubric lines",
    [
        TemplateColumn("question", "Question ID", 130, "Of a text question"),
        TemplateColumn(
            "text", "Line", 620, "What an answer should do. Students read it afterwards"
        ),
        TemplateColumn("points", "Points", 220, "They add up to the question's. 1 if empty"),
    ],
)
#: The lists that a question may have, each on a sheet of its own.
PARTS = {"mistakes": MISTAKES, "rubric": RUBRIC}
#: The settings of a question whose cell holds a list.
LISTS = [column.key for column in QUESTIONS.columns if column.is_list]
FORMS = (SETTINGS, INPUTS, VARIABLES, ROWS, COLUMNS, QUESTIONS, MISTAKES)
