"""Lets `import gatelab.engine` work in a checkout that has not been installed."""

from pathlib import Path

__path__ = [str(Path(__file__).parent)]
