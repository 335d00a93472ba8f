"""A class, from the starter to the upload. Each student has n: 2n is right, and an essay."""

import json
import os
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

import xlbayes
from tests.app.conftest import audit, downloaded
from tests.app.conftest import drop as drag
from tests.headless.cells import typed_in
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
RUBRIC = 'rubric = [{ text = "<b>Base rate", points = 2 }, { text = "Clear" }]\n'


def file(name, content):
    content = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def drop(page, label, *files):
    with page.expect_navigation():
        page.get_by_label(label).set_input_files(files)


def choose(page, label, value):
    with page.expect_navigation():
        page.get_by_label(label).select_option(label=value)


def press(place, name):
    with getattr(place, "page", place).expect_navigation():
        place.get_by_role("button", name=name).click()


def follow(page, *names):
    for name in names:
        with page.expect_navigation():
            page.get_by_role("link", name=name).click()


def essay(page):
    """The answer that is shown, once keys count."""
    page.locator("[data-keys=ready]").wait_for()
    return page.locator("blockquote").inner_text()


def keys(page, *pressed):
    """The last key leads to another page."""
    essay(page)
    with page.expect_navigation():
        for key in pressed:
            page.keyboard.press(key)


def begin(page, app, name, assignment, students):
    page.goto("classes/")
    page.get_by_label("The assignment").first.set_input_files(assignment)
    page.get_by_label("The class list").set_input_files(file("list.csv", students))
    page.get_by_label("Name of the set").fill(name)
    press(page, "Check them")
    return app.folder / "Classes" / name


def members(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def answered(data, *entries):
    return typed_in(data, "Questions", dict(zip(["answer_q1", "answer_q2"], entries, strict=True)))


def handed_out(page, app, name, assignment=ASSIGNMENT):
    """A set's folder and its workbooks, made without showing the pages on the way."""
    given = {"assignment": file("a.toml", assignment), "class_list": file("list.csv", CLASS)}
    page.request.post("classes/", multipart=given | {"title": name})
    page.request.post(f"classes/{name}/make", headers={"HX-Request": "true"})
    page.goto(f"classes/{name}/")
    folder = app.folder / "Classes" / name
    return folder, members(downloaded(page, "Download the workbooks"))


def handed_in(page, app, name, *essays, assignment=ASSIGNMENT):
    """The first students each get q1 wrong, and write one of these."""
    folder, books = handed_out(page, app, name, assignment)
    work = [file(n, answered(books[n], 1, e)) for n, e in zip(books, essays, strict=False)]
    drop(page, "The submissions", *work)
    return folder


def tally(page):
    return [int(each) for each in page.locator(".tally dd").all_inner_texts()]


def totals(page):
    return page.locator("tbody .number").all_inner_texts()


def decide(page, region, invitation, points=None, comment=None):
    """On a student's page."""
    place = page.get_by_role("region", name=region).locator("details", has_text=invitation).first
    if place.get_attribute("open") is None:
        place.locator("summary").click()
    for name, typed in {"points": points, "comment": comment}.items():
        if typed is not None:
            place.locator(f"[name={name}]").fill(typed)
    press(place, "Save")


def test_a_class_from_its_list_to_the_upload(app, page, tmp_path):
    folder = begin(page, app, "Week 1", file("a.toml", ASSIGNMENT), CLASS)
    asked = page.get_by_text("Double").inner_text().splitlines()[0]
    audit(page)
    press(page, "Make the set")
    assert tally(page) == [3, 0, 0, 0]
    first = members(downloaded(page, "Download the workbooks"))
    assert asked in [c.value for row in load(first["s1.xlsx"])["Questions"] for c in row]

    follow(page, "Assignment")
    drop(page, "A newer class list", file("list.csv", CLASS + "s4,Łucja Šample\n"))
    press(page, "Update the set")
    books = members(downloaded(page, "Download the workbooks"))
    assert books == first | {"s4.xlsx": books["s4.xlsx"]}
    key = folder / "Week 1 workbooks-KEY-private.xlsx"
    right = [2 * each.values["n"] for each in read_key(key).variants]

    drop(page, "The submissions", file("junk.zip", "junk"))
    assert "not a readable zip" in page.locator("#error-submissions").inner_text()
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
    assert tally(page) == [4, 2, 2, 0]
    # As for the command, a paper that waits for an essay's points is not yet marked.
    assert page.locator(".tally div", has_text="Marked").locator("dd").all_inner_texts() == ["0"]
    audit(page)
    page.get_by_label("Find a student").fill("SAMPLE, łucja")
    assert page.get_by_role("rowheader").all_inner_texts() == ["Łucja Šample s4"]

    follow(page, "Decide")
    page.get_by_label("1 of 4 points").check()
    press(page, "Save and go on")
    follow(page, "Mark the answers")
    assert page.locator("blockquote").inner_text() == "<i>Because.</i>"
    page.get_by_label("Points").fill("7")
    page.get_by_label("Comment").fill("Good.")
    press(page, "Save and go on")
    assert page.locator("#error-points").inner_text().startswith("Points is 7, but")
    audit(page)
    page.get_by_label("Points").fill("2,5")
    press(page, "Save and go on")
    assert "s1,q2,2.5,Good." in (folder / "decisions.csv").read_text()
    assert (tally(page), totals(page)) == ([4, 2, 0, 2], ["3.5", "1", "", ""])

    page.goto("classes/")
    audit(page)
    follow(page, "Week 1", "Get grades and feedback")
    inbox = folder / "Submissions"
    grades = xlbayes.grade(key, inbox, decisions=folder / "decisions.csv", root=inbox)
    grades.save(tmp_path / "grades.xlsx")
    got = downloaded(page, "Download the gradebook")
    assert contents(load(got)) == contents(load(tmp_path / "grades.xlsx"))

    press(page, "Make the feedback")
    feedback = members(downloaded(page, "Download all the feedback"))
    assert list(feedback) == ["s1-feedback.xlsx", "s2-feedback.xlsx"]

    drop(page, "The platform's export", file("export.csv", "id,Week 1\ns1,\ns2,4\n"))
    page.get_by_label("Grade column").select_option("Week 1")
    press(page, "Make the upload file")
    assert "states no maximum" in page.locator("#error-maximum").inner_text()
    page.get_by_label("Points, not scaled").check()
    press(page, "Make the upload file")
    assert downloaded(page, "Download the upload").split()[-2:] == [b"s1,3.5", b"s2,4"]
    assert page.get_by_text("add a tick at “Replace grades already there”").is_visible()
    audit(page)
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
    page.goto("classes/")
    assert load(downloaded(page, "Find d′ from your own trials"))["Questions"].max_row > 7
    starter, broken = downloaded(page, "Signal detection"), BytesIO()
    book = load(starter, values=False)
    cell = next(c for row in book["Questions"] for c in row if "1 - hit" in str(c.value))
    cell.value = "SDT_DPRIM(1, 2)"
    book.save(broken)
    students = "Číslo;name\n1;Řehoř\n".encode("cp1250")
    begin(page, app, "Set 3: d′/ROC", file("a.xlsx", broken.getvalue()), students)
    assert cell.coordinate in page.locator("#error-assignment").inner_text()
    audit(page)
    drop(page, "A corrected assignment", file("a.xlsx", starter))
    assert "“Column of ids”" in page.locator("#error-class_list").inner_text()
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
    press(page, "Keep it as it was handed out")
    assert "hand out the workbooks" in page.locator(".next").inner_text()


def test_each_decision_stands_alone_and_can_be_undone(app, page):
    handed_in(page, app, "Decided", "Because.", assignment=ASSIGNMENT + "[rules]\nlate = 0.5")
    follow(page, "Student 1")
    decide(page, "Question q2", "Mark it", "3")
    decide(page, "On the whole", "days late", "1")
    decide(page, "On the whole", "Add a penalty", "-25%")
    assert page.locator("#error-comment").inner_text().startswith("Give the reason")
    audit(page)
    decide(page, "On the whole", "Add a penalty", comment="Untidy")
    decide(page, "On the whole", "Add a comment", comment="See me")
    decide(page, "On the whole", "Add a penalty", "-1", "No name")
    decide(page, "Question q1", "Overrule", "0.75")
    decide(page, "Question q2", "Change", comment="Good")
    assert page.locator(".total").inner_text() == "1.25 of 4"
    press(page.locator("form.yours", has_text="Untidy"), "Undo")
    press(page.get_by_role("region", name="q1"), "Undo")
    assert page.locator(".total").inner_text() == "1.5 of 4"
    told = [c.value for row in load(downloaded(page, "Their feedback")).active for c in row]
    assert {"1.5 of 4", "No name\nSee me", "Good"} <= set(told)

    follow(page, "Return grades")
    book, typed = load(downloaded(page, "Download the gradebook"), values=False), BytesIO()
    next(row for row in book["Decisions"] if row[0].value == "s2")[6].value = "2"
    book.save(typed)
    follow(page, "Overview")
    page.get_by_text("Decided in a gradebook?").click()
    drop(page, "A gradebook", file("grades.xlsx", typed.getvalue()))
    assert totals(page) == ["1.5", "2", ""]


def test_essays_are_marked_from_the_keyboard_without_names(app, page):
    folder = handed_in(page, app, "Essay", "1", "2", "3", assignment=ASSIGNMENT + RUBRIC)
    follow(page, "Mark the answers")
    audit(page)

    def author():
        assert not re.search(r"Student \d|\bs\d\b", page.content() + page.url)
        return int(essay(page))

    order = [author()]
    page.keyboard.type("12cBe 1 brief")
    assert page.get_by_label("Points, of 3").get_attribute("placeholder") == "3"
    keys(page, "Enter")
    order.append(author())
    keys(page, "2", "r", "Enter", "Escape", "b")
    assert author() == order[0]
    keys(page, "2", "Enter")
    order.append(author())
    assert page.get_by_text("2 of 3 done").is_visible()
    page.get_by_label("as shortcuts").uncheck()
    page.keyboard.press("1")
    assert not page.get_by_label("Base rate").is_checked()
    page.get_by_label("as shortcuts").check()
    keys(page, "1", "0", "Enter")
    assert [totals(page)[n - 1] for n in order] == ["2", "1", "0"]
    assert (folder / "decisions.csv").read_text().count("Be 1 brief") == 2


def test_back_and_undo_show_the_same_answer_with_what_is_stored(app, page):
    handed_in(page, app, "Back", "1", "2", assignment=ASSIGNMENT + RUBRIC)
    follow(page, "Mark the answers")
    first = essay(page)
    keys(page, "1", "c", "x", "Enter")
    page.go_back()
    assert (essay(page), page.get_by_label("Comment for").input_value()) == (first, "x")
    page.keyboard.press("2")
    press(page, "Undo")
    assert essay(page) == first
    page.go_back()
    assert page.locator("[name=tick]:checked").count() == 0


def test_keys_that_run_on_from_the_last_answer_give_no_mark(app, page):
    handed_in(page, app, "Quick", "1", "2", assignment=ASSIGNMENT + RUBRIC)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    follow(page, "Mark the answers")
    for key in ("1", "2", "Enter"):
        page.clock.run_for(200)
        page.keyboard.press(key)
    assert page.get_by_text("were ignored").is_visible()
    assert page.locator("[name=tick]:checked").count() == 0
    page.clock.run_for(300)
    keys(page, "2", "Enter")
    follow(page, "Overview")
    assert sorted(totals(page)) == ["", "", "1"]


def test_saving_one_decision_asks_before_it_loses_another(app, page):
    handed_in(page, app, "Unsaved", "Because.")
    follow(page, "Student 1")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    decide(page, "Question q1", "Overrule", "1")
    assert not asked
    page.get_by_label("Points, of 3").fill("2")
    decide(page, "On the whole", "Add a comment", comment="See me")
    assert asked == ["beforeunload"]


def test_a_resubmission_is_told_from_the_first_file(app, page):
    _, books = handed_out(page, app, "Twice", ASSIGNMENT + RUBRIC)

    def download(words, day):
        name = f"Set_s1_attempt_2026-03-0{day}-10-00-00_s1.xlsx"
        return file(name, answered(books["s1.xlsx"], 1, words))

    drop(page, "The submissions", download("First", 1))
    follow(page, "Mark the answers")
    keys(page, "1", "2", "Enter")
    drop(page, "More submissions", download("Second", 2))
    with page.expect_navigation():
        page.get_by_label("mark the last").check()
    follow(page, "Student 1")
    assert (
        page.locator(".files p", has_text="03-02")
        .inner_text()
        .endswith("The last Used for the marks")
    )
    assert page.locator(".files .badge").count() == 2
    assert page.get_by_text("since you decided: rubric lines A, B").is_visible()
    assert page.locator(".yours p").inner_text() == "Rubric lines A, B"


def test_a_decision_reads_no_workbook_again_and_no_older_tab_undoes_it(app, page):
    folder = handed_in(page, app, "Once", "Because.")
    (path,) = (folder / "Submissions").iterdir()
    before = path.stat()
    path.write_bytes(bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    follow(page, "Mark the answers")
    other = page.context.new_page()
    other.goto(page.url)
    keys(page, "2", "Enter")
    assert totals(page) == ["2", "", ""]

    other.get_by_label("Comment").fill("From an older tab")
    press(other, "Save and go on")
    assert "From an older tab" in other.get_by_role("alert").inner_text()
    assert other.get_by_label("Points").input_value() == "2"


def test_the_same_work_again_and_a_renamed_set_keep_their_decisions(app, page, tmp_path):
    folder, books = handed_out(page, app, "Again")
    own = tmp_path / "download" / "Student 2_7_assignsubmission_file" / "mine.xlsx"
    own.parent.mkdir(parents=True)
    own.write_bytes(answered(books["s2.xlsx"], 1, "Because."))
    with page.expect_navigation():
        drag(page, "The submissions", tmp_path / "download")
    follow(page, "Student 2")
    assert downloaded(page, "Handed in: mine.xlsx") == own.read_bytes()
    assert downloaded(page, "This student's file") == books["s2.xlsx"]
    page.get_by_label("Points, of 3").fill("2")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").dblclick()
    assert (page.locator(".total").inner_text(), page.get_by_role("alert").count()) == ("2 of 4", 0)

    follow(page, "Overview")
    (dropped,) = (folder / "Submissions").iterdir()
    for name in (dropped.name, "again.zip"):
        drop(page, "More submissions", file(name, dropped.read_bytes()))
        assert totals(page) == ["", "2", ""]
    page.get_by_label("Rename or delete").click()
    page.get_by_label("New name").fill("ps_3_2026_autumn")  # as Canvas names a student's file
    press(page, "Rename")
    assert totals(page) == ["", "2", ""]
    page.get_by_label("Rename or delete").click()
    press(page, "Delete")
    press(page, "Bring back")
    follow(page, "ps_3_2026_autumn")
    assert totals(page) == ["", "2", ""]


def test_a_loose_copy_is_listed(app, page):
    _, books = handed_out(page, app, "Copied", ASSIGNMENT + "[rules]\nmissing = 0")
    work = answered(books["s1.xlsx"], 1, None)
    drop(page, "The submissions", file("s1.xlsx", work), file("s2.xlsx", work))
    assert "came as s2.xlsx" in page.get_by_role("row", name="Student 1").inner_text()
    assert "is the workbook of s1" in page.get_by_role("row", name="Student 2").inner_text()
    assert totals(page) == ["0", "", "0"]


def test_nothing_stale_is_shown_or_given(app, page):
    folder = handed_in(page, app, "Stale", None)
    first = page.url
    follow(page, "Return grades")
    press(page, "Make the feedback")
    links = [page.get_by_role("link", name=f"Download {each}") for each in ("all", "the grade")]
    feedback, gradebook = (link.evaluate("link => link.href") for link in links)
    follow(page, "Overview", "Student 1")
    student = page.url
    decide(page, "Question q1", "Overrule", comment="Check it")
    page.goto(feedback)
    assert "out of date" in page.get_by_role("alert").inner_text()
    assert not links[0].count()

    page.goto(student)
    corrected = file("a.toml", ASSIGNMENT.replace("2 * n", "1"))
    page.request.post(f"{first}hand-out", multipart={"assignment": corrected})
    decide(page, "On the whole", "Add a comment", comment="Not lost")
    assert "Not lost" in page.get_by_role("alert").inner_text()
    for address in (student, feedback, first):
        page.goto(address)
        assert page.locator(".next h2").inner_text() == "Update the set"
        assert not totals(page)
    assert page.request.get(gradebook).status == 400
    audit(page)
    follow(page, "Check and update")
    audit(page)
    press(page, "Update the set")
    assert totals(page) == ["1", "", ""]

    (folder / json.loads((folder / "set.json").read_text())["assignment"]).write_text(ASSIGNMENT)
    page.reload()
    assert page.locator(".next h2").inner_text() == "Update the set"


def test_a_set_of_the_released_app_opens_whole(app, page):
    with ZipFile(Path(__file__).parents[1] / "format-3-app" / "class.zip") as stored:
        stored.extractall(app.folder / "Classes" / "Released")
    page.goto("classes/")
    follow(page, "Released")
    assert totals(page) == ["1.5", "1", ""]
    follow(page, "Student 1")
    assert page.locator(".yours p").all_inner_texts() == ["You gave 2.5 Good.", "-1 Late"]
    assert load(downloaded(page, "This student's file"))["Questions"]
