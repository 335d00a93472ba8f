"""Rebuild what the project generates and ships: python docs/refresh.py"""

from pathlib import Path

from xlbayes.catalog import help, stub
from xlbayes.engine import CATALOGUE
from xlbayes.generator.build import workbook
from xlbayes.lessons.replication.page import comparison

ROOT = Path(__file__).parent.parent

for path in (ROOT / "templates").glob("*.toml"):
    (ROOT / "workbooks" / f"{path.stem}.xlsx").write_bytes(workbook(path))
(ROOT / "docs/functions.md").write_text(help.reference(CATALOGUE.values()) + "\n", encoding="utf-8")
(ROOT / "xlbayes/signatures.pyi").write_text(stub.text(CATALOGUE.values()), encoding="utf-8")
(ROOT / "docs/papers.md").write_text(comparison() + "\n", encoding="utf-8")
