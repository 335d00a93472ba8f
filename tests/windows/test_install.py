"""Installing for the current user, with Windows' own folders, locks and shortcuts."""

import os
import sys
from contextlib import closing
from pathlib import Path

from tests.windows.com import addin_path
from xlbayes.hosts.installation import installed_here


def everything():
    folders = [Path(os.environ["APPDATA"]), Path.home() / "Desktop", Path.home() / ".xlbayes"]
    return {path for folder in folders for path in folder.rglob("*")}


def test_the_add_in_comes_and_goes_but_not_while_excel_has_it(xlbayes):
    import win32file as win

    before = everything()
    assert str(addin_path()) in xlbayes("install", "excel").ok()
    installed = addin_path().read_bytes()
    held = win.CreateFile(
        str(addin_path()), win.GENERIC_READ, win.FILE_SHARE_READ, None, win.OPEN_EXISTING, 0, None
    )
    with closing(held):
        xlbayes("install", "excel").refused("Close every Excel window")
        xlbayes("uninstall", "excel").refused("Close every Excel window")
        assert f"Excel add-in: installed, with {sys.executable}" in xlbayes("doctor").ok()
    assert addin_path().read_bytes() == installed
    xlbayes("uninstall", "excel").ok()
    assert everything() == before


def test_the_shortcut_comes_and_goes(xlbayes):
    import pythoncom
    from win32com.shell import shell

    before = everything()
    assert xlbayes("install", "app").ok() == xlbayes("install", "app").ok()
    links = [path for path in everything() - before if path.suffix == ".lnk"]
    assert sorted(path.parent.name for path in links) == ["Desktop", "Programs"]
    for path in links:
        link = pythoncom.CoCreateInstance(
            shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
        )
        link.QueryInterface(pythoncom.IID_IPersistFile).Load(str(path))
        assert Path(link.GetPath(0)[0]).samefile(Path(sys.prefix, "pythonw.exe"))
        assert link.GetArguments() == "-E -P -m xlbayes app"
        assert Path(link.GetIconLocation()[0]).is_file()
    assert installed_here() == ["app"]
    assert f"App shortcut: installed, with {sys.executable}" in xlbayes("doctor").ok()
    xlbayes("uninstall", "app").ok()
    assert everything() == before
