"""The command that Share shows, as shells read it."""

import shlex
from types import SimpleNamespace

import pytest

from gatelab import engine
from gatelab.ui.choice import Choice
from gatelab.ui.reproduce import command_line


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("이름.txt", "이름.txt"),
        ("my names (1).txt", '"my names (1).txt"'),
        ("Kim's, Lee's & co.txt", "\"Kim's, Lee's & co.txt\""),
        ("$(date).txt", "'$(date).txt'"),
    ],
)
def test_a_files_name_is_quoted_so_that_windows_reads_it_too(name, written):
    run = engine.train("one-sample", steps=1)
    command = command_line(run, Choice("one-sample", data=SimpleNamespace(name=name)))
    assert command.endswith(f"--data {written}") and shlex.split(command)[-1] == name
