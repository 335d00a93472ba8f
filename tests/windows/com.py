"""What the add-in's VBA does to reach Python, with xlwings' real DLL and raw COM values."""

import csv
import ctypes
import os
import re
from ctypes import POINTER, Structure, Union, byref, c_double, c_long, c_uint, c_ushort, c_void_p
from itertools import product
from pathlib import Path

from pyopenvba import ExcelFile, interpreter

VT_EMPTY, VT_I4, VT_R8, VT_BSTR, VT_ERROR, VT_BOOL, VT_VARIANTS = 0, 3, 5, 8, 10, 11, 0x200C
GET_IDS_OF_NAMES, INVOKE = 5, 6  # places in IDispatch's table of methods


class _Value(Union):
    _fields_ = (
        ("number", c_double),
        ("code", c_long),
        ("flag", ctypes.c_short),
        ("text", ctypes.c_wchar_p),
        ("pointer", c_void_p),
        ("widest", c_void_p * 2),
    )


class Variant(Structure):
    _anonymous_ = ("value",)
    _fields_ = (("kind", c_ushort), ("value", _Value))


class _Arguments(Structure):
    _fields_ = (
        ("values", POINTER(Variant)),
        ("names", c_void_p),
        ("count", c_uint),
        ("named", c_uint),
    )


def _longs(*values):
    return (c_long * len(values))(*values)


def _allocate(function, *args):
    function = getattr(ctypes.windll.oleaut32, function)
    function.restype = c_void_p
    return function(*args)


def _array(items, sizes, first):
    bounds = _longs(*(n for size in sizes for n in (size, first)))
    array = _allocate("SafeArrayCreate", 12, len(sizes), bounds)
    places = product(*(range(first, first + size) for size in sizes))
    for place, item in zip(places, items, strict=True):
        ctypes.oledll.oleaut32.SafeArrayPutElement(
            c_void_p(array), _longs(*place), byref(to_variant(item))
        )
    return Variant(VT_VARIANTS, pointer=array)


def to_variant(value):
    """A list of rows is a range, which counts from 1; an integer is an error's code."""
    match value:
        case None:
            return Variant(VT_EMPTY)
        case bool():
            return Variant(VT_BOOL, flag=-value)
        case int():
            return Variant(VT_ERROR, code=value)
        case float():
            return Variant(VT_R8, number=value)
        case str():
            return Variant(VT_BSTR, pointer=_allocate("SysAllocString", value))
        case Variant():
            return value
    return _array([item for row in value for item in row], (len(value), len(value[0])), 1)


def from_variant(variant):
    if variant.kind != VT_VARIANTS:
        field = {VT_R8: "number", VT_BSTR: "text", VT_I4: "code"}[variant.kind]
        return getattr(variant, field)
    ole, array = ctypes.oledll.oleaut32, c_void_p(variant.pointer)

    def read(*place):
        if len(place) == ole.SafeArrayGetDim(array):
            ole.SafeArrayGetElement(array, _longs(*place), byref(item := Variant()))
            return from_variant(item)
        ole.SafeArrayGetLBound(array, len(place) + 1, byref(low := c_long()))
        ole.SafeArrayGetUBound(array, len(place) + 1, byref(high := c_long()))
        return [read(*place, index) for index in range(low.value, high.value + 1)]

    return read()


def addin_path():
    return Path(os.environ["APPDATA"], r"Microsoft\Excel\XLSTART\xlbayes.xlam")


def vba(module):
    """A module of the installed add-in."""
    with ExcelFile(str(addin_path())) as addin:
        return addin.get_module(module)


def launch():
    """The DLL and the command, as the installed VBA makes them from the installed settings."""
    source = vba("xlwings")
    with Path.home().joinpath(".xlbayes", "xlbayes.conf").open(encoding="mbcs") as file:
        settings = dict(csv.reader(file))
    machine = interpreter.Interpreter()
    machine.add_module(re.search(r"(?s)Function ServerCommand.*?End Function", source)[0], name="M")
    dll = re.search(r'#If Win64 Then\s+Const XLPyDLLName As String = "(.*)"', source)[1]
    command = machine.run("ServerCommand", [settings["INTERPRETER_WIN"]])
    return rf"{settings['DLL_FOLDER']}\{dll}", command


class Server:
    """The Python that the DLL starts. VBA hands a DLL its text in the system's code page."""

    def __init__(self, dll, command):
        ctypes.oledll.ole32.CoInitialize(None)
        started = Variant()
        failed = ctypes.WinDLL(dll).XLPyDLLActivateAuto(byref(started), command.encode("mbcs"), 1)
        assert not failed, started.text
        self.dispatch, self.call_id = c_void_p(started.pointer), c_long()
        self._method(
            GET_IDS_OF_NAMES, byref(ctypes.c_wchar_p("CallUDF")), 1, 0, byref(self.call_id)
        )

    def _method(self, place, *args):
        table = ctypes.cast(self.dispatch, POINTER(POINTER(c_void_p)))[0]
        no_interface = _longs(0, 0, 0, 0)
        args = [self.dispatch, no_interface, *args]
        if place == INVOKE:
            args.insert(1, self.call_id.value)
        ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * len(args))(table[place])(*args)

    def call_udf(self, name, args, module="xlbayes.udfs"):
        last_first = (Variant * 3)(_array(args, [len(args)], 0), *map(to_variant, (name, module)))
        result = Variant()
        self._method(
            INVOKE, 0, 1, byref(_Arguments(last_first, None, 3)), byref(result), None, None
        )
        return from_variant(result)
