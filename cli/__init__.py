"""The gatelab command."""

import os

# macOS's Accelerate can be held to one thread only this way, and only before NumPy loads it.
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
