"""What is read from the files that students hand in, and which of them came last."""

from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from openpyxl import Workbook

from tests.classroom.homework import unzipped
from tests.support import ROOT
from tests.tables.saving import as_ods
from xlbayes.classroom.marking import cells, entries, submissions
from xlbayes.classroom.marking.latest import Times, after_their_list, last, saved_time
from xlbayes.errors import InputError
from xlbayes.questions.question import Unusable

TOP = [
    ["Student ID", 7], ["Fingerprint", "abc"],
    ["Question", None, "Your answer", "Tolerance", "Points"],
]  # fmt: skip


def zipped(members):
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := BytesIO())
    return data.getvalue()


def in_xml(row):
    label = '<row><c t="inlineStr"><is><t>Label</t></is></c></row>'
    parts = {
        "xl/workbook.xml": "",
        "xl/sharedStrings.xml": "<sst><si><t/></si><si><r><t> a</t></r><r><t>b </t></r></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet>{label}<row>{row}</row></worksheet>",
        "xl/worksheets/sheet2.xml": '<broken><c t="s"><v></v>',  # It has no label, so is not read.
    }
    ((_, found),) = cells.sheets_with("Label", zipped(parts))
    return found


@pytest.mark.parametrize(
    ("row", "found"),
    [
        ('<c><v>1</v></c><c r="AB2"><v>2.5</v></c><c/><c><v>3</v></c>', {1: 1, 28: 2.5, 30: 3}),
        ('<c t="s"><v>1</v></c><c t="s"><v>0</v></c>', {1: "ab"}),
        ('<c t="str"><f>x</f><v> yes </v></c><c t="str"><f>x</f><v/></c><c><v/></c>', {1: "yes"}),
        ("<c><f>x</f><v/></c>", {1: Unusable("a formula with no stored value")}),
        ('<c t="str"><f>x</f></c>', {1: Unusable("a formula with no stored value")}),
        ('<c t="b"><v>1</v></c>', {1: Unusable("TRUE or FALSE", "TRUE")}),
        ('<c t="b"><v>0</v></c>', {1: Unusable("TRUE or FALSE", "FALSE")}),
        ('<c t="d"><v>2026-01-02</v></c>', {1: Unusable("a date", "2026-01-02")}),
        ('<c t="e"><v>#N/A</v></c>', {1: Unusable("#N/A", "#N/A")}),
    ],
)
def test_each_way_that_xlsx_stores_a_cell(row, found):
    assert in_xml(row) == found


def test_certain_cells_are_found_by_their_addresses():
    places = [cells.Place(*each) for each in [(2, 28), (1, 1), (1, 2), (1, 3), (9, 9)]]
    (book := Workbook()).active.append([0.5, None, "yes", "unwanted"])
    book.active["AB2"], book.active["B1"].number_format = 7, "0%"
    book.save(data := BytesIO())
    parts = unzipped(data) | {"xl/sharedStrings.xml": "<sst><si><t>shared</t></si></sst>"}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b'"n"><v>0.5<', b'"s"><v>0<')
    found = cells.entries_at(ZipFile(BytesIO(zipped(parts))), "Sheet", places)
    assert [found.get(place, "") for place in places] == [7, "shared", "", "yes", ""]
    assert found.keys() <= set(places)


def test_a_sheet_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 20 MB"):
        in_xml(" " * 21_000_000)


def test_an_ods_file_gives_numbers_as_numbers_and_text_as_text():
    data = as_ods([["Label", " ", "007", "inf", "7", "q1 ", "0.25"]])
    found = {0: "Label", 2: "007", 3: "inf", 4: 7, 5: "q1", 6: 0.25}
    assert (cells.sheets_with("Label", data), cells.sheets_with("Other", data)) == ([[found]], [])


def test_all_that_is_found_among_the_questions():
    rows = [
        ["Q1", "Text", 0.5, "Hint", 2, "0,25", "note"],
        [None, None, 4],
        ["q2", "Text", None, 9, 0.5],
        ["q3", "Text", None, "Hint", 1],
        ["why", None, "First,", "In your own words", 1, "second,  "],
        [None, None, "third", 3],
        ["fourth", None, None, "and last"],
    ]
    found = entries.read(workbook([*TOP, *rows]))
    assert (found.id, found.fingerprint) == ("7", "ABC")
    beside = Unusable("nothing, but a number is typed beside it")
    assert [found.typed[q] for q in ("q1", "q2", "q3")] == [[0.5], [beside], [""]]
    assert (found.displaced, found.elsewhere) == ([4], [0.25, 9, 0.5, 3])
    assert found.loose_words == ["third"]
    assert found.beside_essays == {"why": ["second,", "third 3", "fourth and last"]}
    assert found.essay("why", "First,") == "First,\nsecond,\nthird 3\nfourth and last"


def copy(first, second, *more, top=TOP):
    return [*top, ["q1", "Text", first, "Hint", 1], ["q2", "Text", second, "Hint", 1], *more]


def test_copies_of_the_sheet():
    found = entries.read(workbook(copy(1, None), copy(2, 5, [None, None, 8]), copy(1, 5)))
    assert found.typed == {
        "q1": [Unusable("different entries on several Questions sheets")],
        "q2": [5],
    }
    assert found.displaced == [8]
    with_workings = copy(1, 2, [None, 3.5])
    assert entries.read(workbook(copy(1, 2), with_workings, copy(1, None))).elsewhere == [3.5]
    with pytest.raises(InputError, match="from different workbooks"):
        entries.read(workbook(copy(1, 2), copy(1, 2, top=[["Fingerprint", "other"], TOP[2]])))
    with pytest.raises(entries.NoQuestionsError):
        entries.read(workbook(copy(1, 2, top=[["Fingerprint"], TOP[2]])))


def test_what_a_download_holds(tmp_path):
    work = (ROOT / "tests" / "format-2" / "handed-in.xlsx").read_bytes()
    members = {
        ZipInfo("a\\work.xlsx", (2026, 10, 5, 9, 30, 0)): work,
        ZipInfo("no date.xlsx", (1980, 0, 0, 0, 0, 0)): work,
        "folder/": "", "~$work.xlsx": "", "a/Thumbs.db": "",
        "broken.ZIP": "no zip", "bad.xlsx": "x",
    }  # fmt: skip
    (tmp_path / "all.zip").write_bytes(zipped(members))
    (tmp_path / "groups.csv").write_text("id,group\na,Red\nb,Red\n")
    (tmp_path / "notes.csv").write_text("id,name\na,Sample A\n")
    steps = []
    sources = [tmp_path, tmp_path / "all.zip"]
    found = submissions.collect(sources, progress=lambda *step: steps.append(step), root=tmp_path)
    assert [(each.where, bool(each.entries)) for each in found.files] == [
        ("all.zip/a/work.xlsx", True), ("all.zip/no date.xlsx", True),
        ("all.zip/broken.ZIP", False), ("all.zip/bad.xlsx", False), ("notes.csv", False),
    ]  # fmt: skip
    assert [each.times.file for each in found.files[:2]] == [
        datetime(2026, 10, 5, 9, 30).timestamp(), None,
    ]  # fmt: skip
    assert "not a readable zip" in str(found.files[2].fault)
    assert found.litter == ["all.zip/~$work.xlsx", "all.zip/a/Thumbs.db"]
    assert [each.table.path.name for each in found.lists] == ["groups.csv"]
    assert steps == [(done, 8) for done in (1, 2, 3, 4, 4, 5, 8)]
    assert submissions.content_of(tmp_path, "all.zip/bad.xlsx") == b"x"
    for where in ("all.zip/broken.ZIP", "all.zip/other.xlsx"):
        with pytest.raises(InputError, match="cannot be read"):
            submissions.content_of(tmp_path, where)


def test_a_table_of_groups_that_a_student_sent_is_no_list(tmp_path):
    (folder := tmp_path / "Sample A_1_assignsubmission_file").mkdir()
    for path in (folder / "groups.csv", tmp_path / "groups.md"):
        path.write_text("id,group\na,Red\nb,Red\n")
    found = submissions.collect([tmp_path])
    assert (len(found.files), found.lists) == (2, [])


def unpacked(tmp_path, data):
    (tmp_path / "a.zip").write_bytes(data)
    return [each.content for each in submissions.unpacked(tmp_path / "a.zip")]


def test_three_zips_may_be_inside_one_another(tmp_path):
    data = zipped({"b.zip": zipped({"c.zip": zipped({"work": "x"})})})
    assert unpacked(tmp_path, data) == [b"x"]
    assert "past the limit" in str(*unpacked(tmp_path, zipped({"d.zip": data})))


def test_only_an_inner_zip_is_limited_to_2000_files(tmp_path):
    most, too_many = (zipped(dict.fromkeys(map(str, range(n)), "")) for n in (2000, 2001))
    assert len(unpacked(tmp_path, too_many)) == 2001
    *files, refusal = unpacked(tmp_path, zipped({"a.zip": most, "b.zip": too_many}))
    assert (len(files), "past the limit" in str(refusal)) == (2000, True)


def test_a_damaged_or_vast_file_in_a_zip_stops_no_other(tmp_path):
    with ZipFile(data := BytesIO(), "w") as archive:
        for name in ("damaged", "vast", "sound"):
            archive.writestr(name, name.upper())
        archive.getinfo("vast").file_size = 60_000_000
    damaged, vast, sound = unpacked(tmp_path, data.getvalue().replace(b"DAMAGED", b"CHANGED"))
    assert (str(damaged), sound) == ("It is damaged, or has a password.", b"SOUND")
    assert "limit of 50 MB" in str(vast)


NOON = datetime(2026, 10, 5, 12, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("part", "xml", "time"),
    [
        ("docProps/core.xml", '<dcterms:modified a="b">2026-10-05T12:00:00Z</', NOON),
        ("meta.xml", "<dc:date>2026-10-05T12:00:00</", NOON),
        ("meta.xml", "<dc:date>2026-10-05T14:00:00+02:00</", NOON),
        ("meta.xml", "<dc:date>noon</", None),
        ("meta.xml", "", None),
        ("other.xml", "", None),
    ],
)
def test_when_a_workbook_was_saved(part, xml, time):
    assert saved_time(zipped({part: xml})) == time


@pytest.mark.parametrize(
    ("times", "latest"),
    [
        ([(2, 1, 0), (1, 2, 999)], [0]),
        ([(1, 1, 999), (1, 2, 0), (0, 3, 0)], [1]),
        ([(2, 1, 0), (None, 2, 0)], [1]),
        ([(None, 5, 61), (None, 5, 0), (None, 5, 1)], [0, 2]),
        ([(None, None, None), (1, 1, 1)], [0, 1]),
    ],
)
def test_the_last_file_goes_by_the_best_clock_that_all_have(times, latest):
    assert last([Times(*each) for each in times]) == latest


@pytest.mark.parametrize(
    ("gaps", "resent"),
    [
        ([0, 120, 121], {2}),
        ([-120, -120, 500], {2}),
        ([-121, -121, 500], set()),
        ([900, 900, 900, 0, 1100], {4}),
        ([-20_700, -20_700, 0], {2}),
        ([0, 0, 3600, 7200], set()),
    ],
)
def test_a_file_was_sent_again_if_it_is_later_than_most_are_after_their_list(gaps, resent):
    assert after_their_list(dict(enumerate(gaps))) == resent


def test_a_source_that_is_not_there_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder .*typo"):
        submissions.collect([tmp_path, tmp_path / "typo"])


def test_a_sheet_with_only_questions_and_answers_left_is_read():
    rows = [*TOP[:2], ["Question", "Your answer"], ["q1", 0.5]]
    assert entries.read(workbook(rows)).typed == {"q1": [0.5]}


def test_a_number_typed_as_text_is_no_part_of_an_essay():
    rows = [*TOP, ["why", "Why?", "Because.", "In words", "4"], [None, None, "12"]]
    assert entries.read(workbook(rows)).words_beside == {"why": ["In words"]}
