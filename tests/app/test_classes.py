"""A class, from the starter to the upload. Each student has n: 2n is right, and an essay."""

from io import BytesIO
from zipfile import ZipFile

import pytest

import xlbayes
from tests.app.conftest import downloaded
from tests.support import contents, load
from xlbayes.classroom.key import read_key

ASSIGNMENT = """
lesson = "sdt"
sheets = ["ROC"]
variables = { n = { from = 1000, to = 9000, step = 1 } }
[[questions]]
text = "Double {n}."
answer = "2 * n"
solution = "SECRET"
[[questions]]
kind = "text"
text = "Why?"
points = 3
"""
CLASS = "id,name\ns1,Student 1\ns2,<b>Student 2</b>\ns3,Student 3\n"


def file(name, content):
    content = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def drop(page, label, *files):
    with page.expect_navigation():
        page.get_by_label(label).set_input_files(files)


def choose(page, label, value):
    with page.expect_navigation():
        page.get_by_label(label).select_option(label=value)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def begin(page, app, name, assignment, students):
    page.goto(f"{app.address}classes/")
    page.get_by_label("The assignment").first.set_input_files(assignment)
    page.get_by_label("The class list").set_input_files(file("list.csv", students))
    page.get_by_label("Name of the set").fill(name)
    press(page, "Check them")
    return app.folder / "Classes" / name


def members(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def answered(data, *entries):
    book, saved = load(data, values=False), BytesIO()
    for question, entry in zip(["q1", "q2"], entries, strict=True):
        rows = list(book["Questions"].iter_rows())
        row = next(r for r in rows if question in [cell.value for cell in r])
        column = next(c.column for r in rows for c in r if c.value == "Your answer")
        row[column - 1].value = entry
    book.save(saved)
    return saved.getvalue()


def test_a_class_from_its_list_to_the_upload(app, page, tmp_path):
    folder = begin(page, app, "Week 1", file("a.toml", ASSIGNMENT), CLASS)
    asked = page.get_by_text("Double").inner_text().splitlines()[0]
    press(page, "Make the set")
    first = members(downloaded(page, "Download the workbooks"))
    assert asked in [c.value for row in load(first["s1.xlsx"])["Questions"] for c in row]

    drop(page, "A newer class list", file("list.csv", CLASS + "s4,Student 4\n"))
    press(page, "Update the set")
    books = members(downloaded(page, "Download the workbooks"))
    assert books == first | {"s4.xlsx": books["s4.xlsx"]}
    key = folder / "Week 1 workbooks-KEY-private.xlsx"
    right = [2 * each.values["n"] for each in read_key(key).variants]

    page.get_by_role("link", name="2. Mark").click()
    drop(page, "The submissions", file("junk.zip", "junk"))
    assert "not a readable zip" in page.get_by_role("alert").inner_text()
    press(page, "Take out junk.zip")
    long = "a.b " * 20 + "s1.xlsx"
    drop(
        page,
        "The submissions",
        file(long, answered(books["s1.xlsx"], right[0], "<i>Because.</i>")),
        file("x.xlsx", answered(books["s2.xlsx"], 1, None)),
    )
    drop(page, "More submissions", file("x.xlsx", answered(books["s2.xlsx"], right[1], None)))
    assert long in members((folder / "Submissions" / "2 files.zip").read_bytes())

    page.get_by_role("link", name="Decide the rest").click()
    page.get_by_label("1 of 4 points").check()
    press(page, "Save and go on")
    assert page.locator("blockquote").inner_text() == "<i>Because.</i>"
    page.get_by_label("Points").fill("7")
    page.get_by_label("Comment").fill("Good.")
    press(page, "Save and go on")
    assert "maximum of 3" in page.get_by_role("alert").inner_text()
    page.get_by_label("Points").fill("2,5")
    press(page, "Save and go on")
    assert "s1,q2,2.5,Good." in (folder / "decisions.csv").read_text()

    page.goto(f"{app.address}classes/")
    page.get_by_role("link", name="Week 1").click()
    page.get_by_role("link", name="Get the results").click()
    press(page, "Make the gradebook")
    grades = xlbayes.grade(key, folder / "Submissions", decisions=folder / "decisions.csv")
    assert grades.table["total"].to_list() == [3.5, 1, None, None]
    grades.save(tmp_path / "grades.xlsx")
    got = downloaded(page, "Download the gradebook")
    assert contents(load(got)) == contents(load(tmp_path / "grades.xlsx"))

    press(page, "Make the feedback")
    feedback = members(downloaded(page, "Download all the feedback"))
    assert list(feedback) == ["s1-feedback.xlsx", "s2-feedback.xlsx"]

    drop(page, "The platform's export", file("export.csv", "id,Week 1\ns1,\ns2,4\n"))
    page.get_by_label("Grade column").select_option("Week 1")
    press(page, "Make the upload file")
    assert "states no maximum" in page.get_by_role("alert").inner_text()
    page.get_by_label("Points, not scaled").check()
    press(page, "Make the upload file")
    assert downloaded(page, "Download the upload").split()[-2:] == [b"s1,3.5", b"s2,4"]
    assert page.get_by_text("add a tick at “Replace grades already there”").is_visible()
    page.get_by_label("Replace grades").check()
    press(page, "Make the upload file")
    assert downloaded(page, "Download the upload").split()[-1] == b"s2,1"


@pytest.mark.parametrize("kind", ["each", "moodle", "one"])
def test_students_get_nothing_of_the_key(app, page, kind):
    moodle = "Identifier,Full name,Grade\nParticipant 11,Student 1,\nParticipant 12,Student 2,\n"
    folder = begin(
        page, app, kind, file("a.toml", ASSIGNMENT), moodle if kind == "moodle" else CLASS
    )
    if kind == "one":
        choose(page, "Hand out", "One file for the class")
    asked = page.get_by_text("Double").inner_text()
    press(page, "Make the set")
    data = downloaded(page, "Download the")
    key = read_key(folder / f"{kind} workbooks-KEY-private.xlsx")
    assert asked.startswith(f"Double {key.variants[0].values['n']:g}.")
    books = {"": data} if kind == "one" else members(data)
    assert len(books) == {"each": 3, "moodle": 2, "one": 1}[kind]
    assert all(("_assignsubmission_" in name) == (kind == "moodle") for name in books)
    inside = b"".join(part for book in books.values() for part in members(book).values())
    for secret in ("SECRET", key.seed, "2 * n", "xlbayes key"):
        assert secret.encode() not in inside


def test_mistakes_are_named_and_mended_on_the_page(app, page):
    page.goto(f"{app.address}classes/")
    assert load(downloaded(page, "Find d′ from your own trials"))["Questions"].max_row > 7
    starter, broken = downloaded(page, "Signal detection"), BytesIO()
    book = load(starter, values=False)
    cell = next(c for row in book["Questions"] for c in row if "1 - hit" in str(c.value))
    cell.value = "SDT_DPRIM(1, 2)"
    book.save(broken)
    students = "Číslo;name\n1;Řehoř\n".encode("cp1250")
    begin(page, app, "Set 3: d′/ROC", file("a.xlsx", broken.getvalue()), students)
    assert cell.coordinate in page.get_by_role("alert").inner_text()
    drop(page, "A corrected assignment", file("a.xlsx", starter))
    assert "“Column of ids”" in page.get_by_role("alert").inner_text()
    choose(page, "Encoding", "Central European")
    choose(page, "Column of ids", "Číslo")
    assert page.get_by_label("Questions and answers of").inner_text().strip() == "1 Řehoř"
    assert page.get_by_role("heading", level=1).inner_text() == "Set 3 d′ ROC"


def test_other_questions_are_sent_to_another_set(app, page):
    begin(page, app, "Set 4", file("a.toml", ASSIGNMENT), CLASS)
    form = page.url
    press(page, "Make the set")
    downloaded(page, "Download the")
    page.goto(form)
    drop(page, "A corrected assignment", file("a.toml", ASSIGNMENT.replace("Double", "Twice")))
    assert "numbers. Begin another set, or add a tick" in page.get_by_role("alert").inner_text()


def test_decisions_stand_alone_and_come_back_in_a_gradebook(app, page):
    folder = begin(page, app, "Decided", file("a.toml", ASSIGNMENT), CLASS)
    press(page, "Make the set")
    books = members(downloaded(page, "Download the workbooks"))
    page.get_by_role("link", name="2. Mark").click()
    drop(page, "The submissions", file("s1.xlsx", answered(books["s1.xlsx"], 1, "Because.")))
    for question, points, comment in [
        ("q2", "3", ""), ("total", "-25%", "Late"), ("total", "", "See me"),
        ("total", "0.5", "Neat"),
    ]:  # fmt: skip
        page.get_by_text("Overrule a mark").click()
        page.get_by_role("combobox", name="Student").select_option("s1")
        page.get_by_label("Question").select_option(question)
        page.get_by_label("Points").fill(points)
        page.get_by_label("Comment").fill(comment)
        press(page, "Save")
    assert page.get_by_role("row", name="s1").get_by_role("cell").nth(1).inner_text() == "2.5"

    page.get_by_role("link", name="4. Results").click()
    press(page, "Make the gradebook")
    book, typed = load(downloaded(page, "Download the gradebook"), values=False), BytesIO()
    next(row for row in book["Decisions"] if row[0].value == "s2")[6].value = "2"
    book.save(typed)

    page.get_by_role("link", name="3. Decide").click()
    page.get_by_role("link", name="total:").click()
    page.get_by_role("row", name="-25%").get_by_role("link").click()
    page.get_by_label("Points").fill("-2")
    press(page, "Save and go on")
    page.get_by_role("link", name="2. Mark").click()
    drop(page, "A gradebook", file("grades.xlsx", typed.getvalue()))
    key = folder / "Decided workbooks-KEY-private.xlsx"
    grades = xlbayes.grade(key, folder / "Submissions", decisions=folder / "decisions.csv")
    assert (grades.table["total"].to_list(), grades.strays) == ([1.5, 2, None], [])
    assert set(grades.results[0].comment.splitlines()) == {"-2: Late", "+0.5: Neat", "See me"}


def test_a_rubric_is_ticked_and_lateness_is_decided(app, page):
    more = (
        'rubric = [{ text = "<b>Base rate", points = 2 }, { text = "Clear" }]\n[rules]\nlate = 0.5'
    )
    folder = begin(page, app, "Essay", file("a.toml", ASSIGNMENT + more), CLASS)
    press(page, "Make the set")
    books = members(downloaded(page, "Download the workbooks"))
    page.get_by_role("link", name="2. Mark").click()
    drop(page, "The submissions", file("x.xlsx", answered(books["s1.xlsx"], 1, "Because.")))
    page.get_by_role("link", name="Decide the rest").click()
    page.get_by_label("<b>Base rate").check()
    assert page.get_by_label("Points").get_attribute("placeholder") == "2"
    press(page, "Save and go on")
    page.get_by_label("Days that count").fill("3")
    press(page, "Save and go on")
    assert "s1,q2,A," in (folder / "decisions.csv").read_text()
    page.get_by_role("link", name="2. Mark").click()
    assert page.get_by_role("row", name="s1").inner_text().split("\t")[2:4] == ["-1.5", "0.5"]
