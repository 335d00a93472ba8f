"""The spreadsheet's own functions that formula text may call."""

import numpy as np

from xlbayes.formula.expr import UFUNCS
from xlbayes.formula.parse import Function

FUNCTIONS = {
    UFUNCS[each].spelling: Function(UFUNCS[each]) for each in (np.absolute, np.exp, np.log, np.sqrt)
}
