"""Settings that must come before the first imports. The command line makes the first two."""

import gc
import os

gc.set_threshold(200_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if "PYTEST_XDIST_WORKER" in os.environ:  # The other workers are using the other cores.
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
