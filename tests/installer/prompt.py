"""Run by the installed Python: starts a shortcut in this console, where a test can type."""

import subprocess
import sys

import pythoncom
from win32com.shell import shell

link = pythoncom.CoCreateInstance(
    shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
)
link.QueryInterface(pythoncom.IID_IPersistFile).Load(sys.argv[1])
subprocess.run(f"{link.GetPath(0)[0]} {link.GetArguments()}", cwd=link.GetWorkingDirectory())
