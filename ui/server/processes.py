"""A low-priority process that calls the functions that the server sends it.

Calls come in on standard input and results leave on standard output. When the server ends,
however it ends, the input closes and so does the process.
"""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from gatelab.engine.messages import GatelabError
from gatelab.ui.storage import folder

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class DiedError(Exception):
    """The process was killed, or ran out of memory."""


class Process:
    """A plain subprocess: multiprocessing would run whichever page is `__main__` in the child."""

    def __init__(self, niceness: int) -> None:
        start = f"from {__name__} import main; main()"
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", start, folder().name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._python: psutil.Process | None = None
        with suppress(psutil.Error):  # Windows has classes where others have numbers
            low = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", psutil.Process().nice() + niceness)
            psutil.Process(self._child.pid).nice(low)

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    @property
    def bytes(self) -> int:
        with suppress(psutil.Error):
            return self._python.memory_info().rss if self._python else 0
        return 0

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._python is None:  # on Windows the child may be a launcher, with Python below it
            with suppress(psutil.Error):
                self._python = psutil.Process(self._exchange(os.getpid, ()))
        return self._exchange(function, arguments)

    def kill(self) -> None:
        self._child.kill()

    def stop(self) -> None:
        self.kill()
        with suppress(OSError), self._child:  # closes the pipes and waits
            pass

    def _exchange(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        assert self._child.stdin and self._child.stdout
        call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        try:
            pickle.dump(call, self._child.stdin)
            self._child.stdin.flush()
            result, error = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise DiedError from None
        if error:
            raise error
        return result


def main() -> None:
    for name in {"SIGINT", "SIGHUP"} & set(dir(signal)):  # they are for the server, which stops us
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    calls, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout, tempfile.tempdir = sys.stderr, sys.argv[1]
    try:
        while True:
            pickle.dump(_outcome(pickle.load(calls)), results, pickle.HIGHEST_PROTOCOL)
            results.flush()
    except (EOFError, BrokenPipeError):
        shutil.rmtree(sys.argv[1], ignore_errors=True)  # the server was killed, and could not
        os._exit(0)  # a normal exit would try to flush the broken pipe again


def _outcome(call: bytes) -> tuple[Any, Exception | None]:
    try:
        function, arguments = pickle.loads(call)
        return function(*arguments), None
    except GatelabError as error:
        return None, error
    except MemoryError:
        return None, DiedError()
    except Exception:
        return None, RuntimeError(traceback.format_exc())
