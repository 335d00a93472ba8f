"""xlwings' own Windows code, run anywhere with stand-ins for COM. COM marshalling is not covered.

The stand-ins change xlwings for good, so this runs as a process of its own: see `server`.
"""

import atexit
import ctypes
import io
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import MagicMock, patch

MISSING = -2147352572  # how COM passes an omitted argument
COM_ERRORS = {
    "#NULL!": -2146826288,
    "#DIV/0!": -2146826281,
    "#VALUE!": -2146826273,
    "#REF!": -2146826265,
    "#NAME?": -2146826259,
    "#NUM!": -2146826252,
    "#N/A": -2146826246,
    "#SPILL!": -2146826243,
    "#CALC!": -2146826238,
}


def server():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), pretend_to_be_windows)


def pretend_to_be_windows():
    import xlwings as xw

    if sys.platform == "win32":
        return
    win32com = MagicMock()
    for name in ("client", "server", "server.dispatcher", "server.policy", "server.util"):
        module = win32com
        for part in name.split("."):
            module = getattr(module, part)
        sys.modules[f"win32com.{name}"] = module
    sys.modules["win32com"] = win32com
    for name in ("api", "con", "event", "gui", "process", "timezone"):
        sys.modules[f"win32{name}"] = MagicMock()
    sys.modules["pythoncom"] = MagicMock(__file__="pythoncom.dll")
    sys.modules["pywintypes"] = MagicMock(
        TimeType=type("TimeType", (), {}), com_error=type("com_error", (Exception,), {})
    )
    for name in ("CDispatch", "CoClassBaseClass", "DispatchBaseClass"):
        setattr(win32com.client, name, type(name, (), {}))
    win32com.server.util.unwrap = _not_wrapped
    with patch.multiple(
        ctypes, create=True, oledll=MagicMock(), windll=MagicMock(), PyDLL=MagicMock()
    ):
        from xlwings import _xlwindows
    atexit.unregister(_xlwindows.cleanup)
    xw.engines.add(xw.Engine(impl=_xlwindows.engine))
    xw.engines.active = xw.engines["excel"]
    from xlwings import udfs

    xw.func, xw.arg, xw.ret = udfs.xlfunc, udfs.xlarg, udfs.xlret


def _not_wrapped(_):
    raise ValueError


def call_udf(name, args, module="xlbayes.udfs"):
    from xlwings.com_server import XLPython

    return XLPython().CallUDF(module, name, args)


def wizard():
    """What xlwings has registered, and the VBA that its Import Functions button would write."""
    from xlwings.udfs import generate_vba_wrapper

    from xlbayes import udfs

    vba = io.StringIO()
    generate_vba_wrapper("xlbayes.udfs", udfs, vba, MagicMock(Name="Book1.xlsm"))
    found = {name: f.__xlfunc__ for name, f in vars(udfs).items() if hasattr(f, "__xlfunc__")}
    return found, vba.getvalue()
