"""Settings that must come before the first imports. The command line makes the same two."""

import gc
import os

gc.set_threshold(200_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
