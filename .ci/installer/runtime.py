"""Makes the folder that the installer copies, from conda's Python and the wheels already in it."""

import compileall
import io
import json
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from pathlib import Path
from py_compile import PycInvalidationMode

HERE = Path(__file__).parent
#: What only serves to develop or test, Tk, and the C library that Windows 10 has of its own.
UNUSED = [
    *("**/*.pdb", "**/*.lib", "**/*.chm", "**/__pycache__", "api-ms-*", "ucrtbase.dll"),
    *("DLLs/_test*", "DLLs/_tkinter.pyd"),
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo")),
    *(f"Lib/site-packages/{name}" for name in ("bin", "share", "pythonwin", "*/**/tests")),
    "Lib/site-packages/*/direct_url.json",
]
#: Conda's packages of which nothing ships.
LEFT_OUT = {"ca-certificates", "tk", "tzdata", "ucrt", "vc"}
LEFT_OUT |= {"packaging", "pip", "setuptools", "wheel"}
LIBRARIES = ["ffi-*.dll", "lib*.dll", "sqlite3.dll"]


def add_python(conda: Path, runtime: Path) -> None:
    for name in ("DLLs", "Lib"):
        shutil.copytree(conda / name, runtime / name, dirs_exist_ok=True)
    xlwings = list(runtime.glob("Lib/site-packages/xlwings*.dll"))
    for path in [*conda.glob("*.exe"), *conda.glob("*.dll"), *xlwings]:
        shutil.copy(path, runtime)
    for path in xlwings:  # its record of files says that they lie beside Python
        path.unlink()
    for pattern in LIBRARIES:
        for path in conda.glob(f"Library/bin/{pattern}"):
            shutil.copy(path, runtime / "DLLs")
    # With this file, no other Python's variables, registry keys or packages come before ours.
    (runtime / "python312._pth").write_text(".\nDLLs\nLib\nLib/site-packages\nimport site\n")


def add_commands(runtime: Path) -> None:
    """xlbayes.exe is made as pip makes it, but finds Python from its own folder."""
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.write(runtime / "Lib/site-packages/xlbayes/__main__.py", "__main__.py")
    launcher = resources.files("distlib").joinpath("t64.exe").read_bytes()
    (scripts := runtime / "Scripts").mkdir()
    shebang = b"#!<launcher_dir>\\..\\python.exe\n"
    (scripts / "xlbayes.exe").write_bytes(launcher + shebang + script.getvalue())
    (runtime / "prompt.cmd").write_text((HERE / "prompt.cmd").read_text(), newline="\r\n")
    shutil.copy(HERE / "step.py", runtime)


def licences(conda: Path, packages: Path) -> Iterator[tuple[str, Iterable[Path]]]:
    """Each thing that is bundled, with the files of its licence."""
    for record in sorted(conda.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if package["name"] not in LEFT_OUT:
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            title = f"{package['name']} {package['version']} ({package['license']})"
            yield title, texts
    wheels = [*metadata.distributions(path=[str(packages)]), metadata.distribution("distlib")]
    for wheel in sorted(wheels, key=lambda wheel: wheel.name.lower()):
        named = re.compile(r"(?i)(licen[cs]e|copying|notice)(?!.*\.py[ci]?$)")
        texts = [Path(file.locate()) for file in wheel.files if named.search(str(file))]
        yield f"{wheel.name} {wheel.version}", texts
    yield "NSIS, which made the installer", [Path("/usr/share/doc/nsis-common/copyright")]


def add_licences(conda: Path, runtime: Path) -> None:
    with (runtime / "Licences.txt").open("w", encoding="utf-8-sig", newline="\r\n") as file:
        for title, paths in licences(conda, runtime / "Lib" / "site-packages"):
            # Microsoft's licence is there twice, once for Word.
            texts = [path for path in paths if path.is_file() and path.suffix != ".DOCX"]
            if not (texts or title.endswith("(blessing)")):  # SQLite is in the public domain
                sys.exit(f"{title} has no licence file, so it cannot be bundled.")
            print("=" * 79, title, "=" * 79, sep="\n", file=file)
            for path in sorted(texts):
                print(f"\n--- {path.name}\n\n{path.read_text('utf-8', 'replace')}", file=file)


def main(conda: Path, runtime: Path) -> None:
    add_python(conda, runtime)
    add_licences(conda, runtime)
    for pattern in UNUSED:
        for path in sorted(runtime.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    add_commands(runtime)
    # Unchecked, since copying may change the dates of the sources.
    mode = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        runtime / "Lib", quiet=1, workers=0, invalidation_mode=mode, stripdir=str(runtime)
    ):
        sys.exit("A module could not be compiled.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
