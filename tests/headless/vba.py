"""The add-in's own VBA in pyOpenVBA's interpreter, with real xlwings behind a stand-in for COM."""

from pyopenvba import interpreter as vba

from tests.headless.cases import BLANK, OMITTED
from tests.headless.windows import COM_ERRORS, MISSING

_NUMBERS = {text: code + 2146828288 for text, code in COM_ERRORS.items()}  # as CVErr has them
_TEXTS = {number: text for text, number in _NUMBERS.items()}


class Error(str):
    """A real error value, unlike text that only looks like one."""


def to_vba(value):
    if isinstance(value, list | tuple):
        if not isinstance(value[0], list | tuple):
            return vba.VBAArray([(0, len(value) - 1)], items=list(value))
        bounds = [(0, len(value) - 1), (0, len(value[0]) - 1)]
        return vba.VBAArray(
            bounds, items=[item for column in zip(*value, strict=True) for item in column]
        )
    return value


def from_vba(value, scalar):
    if not isinstance(value, vba.VBAArray):
        return scalar(value)
    items = [from_vba(item, scalar) for item in value.items]
    if value.dimensions == 1:
        return items
    rows = value.bounds[0][1] - value.bounds[0][0] + 1
    return [items[row::rows] for row in range(rows)]


def _to_com(value):
    if isinstance(value, vba.VBAErrorValue):
        return COM_ERRORS[_TEXTS[value.number]]
    return None if value is vba.EMPTY else MISSING if value is vba.MISSING else value


def _in_cell(value):
    if isinstance(value, list):
        return [_in_cell(item) for item in value]
    if value in _NUMBERS:
        return vba.VBAErrorValue(_NUMBERS[value])
    return vba.EMPTY if value == BLANK else float(value) if type(value) is int else value


class Range(vba.VBAObject):
    def __init__(self, value, areas=1):
        self.value, self.count = value, areas

    @vba.member
    def Value2(self):
        return to_vba(_in_cell(self.value))

    @vba.member
    def Areas(self):
        return self

    @vba.member
    def Count(self):
        return float(self.count)


class AddIn(vba.VBAObject, vba.HostBridge):
    def __init__(self, functions_module, call_udf):
        self.call_udf, self.restarts = call_udf, 0
        self.interpreter = vba.Interpreter(self)
        self.interpreter.add_module(functions_module, name="Functions")
        self.interpreter.add_module(
            'Public Const MEND = "Mend it."\n'
            "Function XLPy()\nSet XLPy = Python\nEnd Function\nSub "
            "ForgetServer()\nPython.Restart\nEnd Sub",
            name="xlwings",
        )

    def global_object(self, name):
        return self if name.lower() == "python" else super().global_object(name)

    @vba.method
    def Restart(self):
        self.restarts += 1

    @vba.method
    def CallUDF(self, module, name, args):
        return to_vba(self.call_udf(name, from_vba(args, _to_com), module))

    def cell(self, name, *args):
        passed = [
            vba.MISSING if a == OMITTED else a if isinstance(a, Range) else Range(a) for a in args
        ]
        result = self.interpreter.run(name, passed)
        return from_vba(
            result, lambda v: Error(_TEXTS[v.number]) if isinstance(v, vba.VBAErrorValue) else v
        )
