import subprocess
import sys

ONLY_THREE_PACKAGES = """
import sys
from importlib.metadata import entry_points

class Absent:
    def find_spec(self, name, path=None, target=None):
        top = name.partition(".")[0]
        allowed = {"numpy", "scipy", "xlwings", "xlbayes", *sys.stdlib_module_names}
        if top not in allowed and not top.startswith("_"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent())
import xlbayes
assert xlbayes.sdt_cut([2], 1).tolist() == [2] and ">>>" in xlbayes.sdt_cut.__doc__
udfs = entry_points(group="xlwings_lite")["xlbayes"].load()
for name, function in udfs.CATALOGUE.items():
    assert not isinstance(getattr(udfs, name)(*function.example), str), name
print(udfs.SDT_CUT([[2], ["x"]], [[1]]))
"""


def test_the_plugin_answers_with_only_numpy_scipy_and_xlwings():
    done = subprocess.run(
        [sys.executable, "-c", ONLY_THREE_PACKAGES], capture_output=True, text=True
    )
    assert done.stdout.strip() == "[[2.0], ['#VALUE!']]", done.stderr
