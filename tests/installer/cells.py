"""Run by the installed Python: prints what the installed add-in gives for the calls named."""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "windows"))
import com

server = com.Server(*com.launch())
print(json.dumps([server.call_udf(name, args) for name, *args in json.load(sys.stdin)]))
