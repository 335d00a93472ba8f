"""Files that hold data in a form that is not read, each with the way to export it."""

import re
from pathlib import Path
from typing import NamedTuple

from xlbayes.errors import InputError

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how xlsx and ods begin, and how xls does
PASSWORD = "Open it, and save a copy with no password."


class _Format(NamedTuple):
    name: str
    export: str
    suffixes: str = ""
    start: bytes = b""  # a pattern for its first bytes


_FORMATS = [
    _Format("an SPSS file", "In SPSS, choose File > Export > CSV Data.", "sav zsav", rb"\$FL[23]@"),
    _Format("a Stata file", "In Stata, run export delimited.", "dta", rb"<stata_dta>"),
    _Format("a SAS file", "In SAS, run PROC EXPORT with DBMS=CSV.", "sas7bdat xpt"),
    _Format("a MATLAB file", "In MATLAB, save it with writetable.", "mat", rb"MATLAB \d\.\d MAT"),
    _Format("an R data file", "In R, save it with write.csv.", "rds rdata rda", rb"RD[AX][23]\n"),
    _Format("a JASP or jamovi file", "Open it there, and export the data as CSV.", "jasp omv"),
    _Format("a PsychoPy session file", "Use the .csv file that PsychoPy saved with it.", "psydat"),
    _Format(
        "an E-Prime data file",
        "In E-DataAid, choose File > Export, and export it as tab-delimited text.",
        "edat edat2 edat3 emrg emrg2 emrg3",
    ),
    _Format(
        "a raw E-Prime log",
        "Open the session's .edat file in E-DataAid, and export it as tab-delimited text.",
        start=rb"\*\*\* Header Start \*\*\*",
    ),
    _Format(
        "an Apple Numbers file",
        "In Numbers, choose File > Export To > Excel.",
        "numbers",
        rb"PK\x03\x04.{26}Index/",
    ),
    _Format("a Word document", "Paste its table into a spreadsheet, and save that.", "doc docx"),
    _Format("a PDF", "Export the data as CSV from the program that made it.", "pdf", rb"%PDF-"),
    _Format("a Parquet file", "Save it as CSV from Python or R.", "parquet", rb"PAR1\x15"),
    _Format("a compressed file", "Unpack it, and give the table inside.", "zip gz 7z", b"\x1f\x8b"),
    _Format(
        "a JSON file",
        "Export the data as CSV; in jsPsych, with jsPsych.data.get().csv().",
        start=rb'(?:\[\s*)*\{\s*"[^"]*"\s*:|\[\s*\[',
    ),
    _Format(
        "a web page or XML file",
        "Open it in a spreadsheet, and save it as .xlsx.",
        start=rb"(?i:<(?:\?xml|!doctype|html|table)[\s>])",
    ),
]


def is_workbook(data: bytes) -> bool:
    """Whether a file begins as xlsx, ods or xls does."""
    return data.startswith((ZIP, OLE))


def check(path: Path, data: bytes) -> None:
    """Refuse a file in a known format that is not read, and say how to export it."""
    suffix = path.suffix.lower().removeprefix(".")
    start = data[:2000]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.decode("utf-16", "replace").encode()
    start = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    for each in _FORMATS:
        if suffix in each.suffixes.split() or (each.start and re.match(each.start, start, re.S)):
            raise InputError(f"{path} is {each.name}, which xlbayes does not read. {each.export}")
    if data.startswith(OLE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(f"{path} is a password-protected workbook. {PASSWORD}")
