"""The exercises: what each asks, the random inputs that it is tried on, and its hints."""

import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..files import write_file, writing
from ..messages import N_, GatelabError, _
from . import answers

Inputs = dict[str, Any]


class Exercise(NamedTuple):
    name: str  # of the function to write
    returns: tuple[str, ...]
    task: str
    equations: str
    draw: Callable[[Generator], Inputs]
    answer: Callable[..., dict[str, Any]]
    hints: dict[str, str]  # for each mistake that `answer` can make on purpose


def _sequence(rng: Generator, sums: str = "", states: str = "h") -> Inputs:
    """T, D and H all differ, so that no axis can pass for another."""
    T, D, H = rng.permutation([2, 3, 4, 5])[:3]
    inputs: Inputs = {"x": rng.normal(size=(T, D))}
    inputs |= {f"{state}0": rng.uniform(-1, 1, H) for state in states}
    for kind, shape in {"W": (H, D), "U": (H, H), "b": (H,)}.items():
        drawn = {name: rng.uniform(-1, 1, shape) for name in sums}
        inputs[kind] = drawn or rng.uniform(-1, 1, shape)
    return inputs


def _after_forward(rng: Generator) -> Inputs:
    inputs = _sequence(rng, "figo", "hc")
    trace = answers.lstm_trace(**inputs)
    return inputs | {"trace": trace, "dh": rng.normal(size=trace["h"].shape)}


def _pair(rng: Generator) -> Inputs:
    target, twice, *others = rng.permutation(8)[:4].tolist()
    return {
        "v": rng.uniform(-1, 1, 3),
        "W_out": rng.uniform(-1, 1, (8, 3)),
        "target": target,
        "negatives": rng.permutation([twice, twice, *others]).tolist(),
    }


EVERY_FORWARD = {
    "start": N_("The first timestep starts from zeros. It must start from the states given."),
    "stuck": N_("Every timestep reads the first states. Hand each one's results on to the next."),
    "bias": N_("The bias b is missing from the sums."),
}
EXERCISES = [
    Exercise(
        "rnn_forward",
        ("h",),
        N_(
            "Run a plain RNN over one sequence. x is T x D: a row of D features for each of T "
            "timesteps. h0 is the first state, of H units. W is H x D, U is H x H, and b has H "
            "numbers. Return h at every timestep, as a T x H array."
        ),
        "h = tanh(W·x + U·h_prev + b)",
        _sequence,
        answers.rnn_forward,
        EVERY_FORWARD
        | {
            "tanh": N_("A tanh is missing: the sum must be squashed."),
            "transposed": N_("U is the wrong way round. The product is U @ h_prev."),
        },
    ),
    Exercise(
        "lstm_forward",
        ("h", "c"),
        N_(
            "Run an LSTM over one sequence. x is T x D, and h0 and c0 are the first states, of H "
            "units each. W, U and b are dicts with the keys f, i, g and o, whose entries are "
            "H x D, H x H and H. Return h and c at every timestep, each as a T x H array."
        ),
        "f = σ(W_f·x + U_f·h_prev + b_f)\ni = σ(W_i·x + U_i·h_prev + b_i)\n"
        "g = tanh(W_g·x + U_g·h_prev + b_g)\no = σ(W_o·x + U_o·h_prev + b_o)\n"
        "c = f × c_prev + i × g\nh = o × tanh(c)",
        lambda rng: _sequence(rng, "figo", "hc"),
        answers.lstm_forward,
        EVERY_FORWARD
        | {
            "tanh of c": N_("A tanh is missing: h is o × tanh(c), not o × c."),
            "tanh of g": N_("A tanh is missing: the candidate g must be squashed."),
            "candidate": N_("The candidate g goes through tanh, not through the sigmoid."),
            "forget": N_("The forget gate is the share that is kept: use f, not 1 − f."),
        },
    ),
    Exercise(
        "lstm_backward",
        ("dW", "dU", "db"),
        N_(
            "Backpropagate through time. x, h0, c0, W, U and b are as in lstm_forward. trace is a "
            "dict of what the forward pass found: f, i, g, o, c and h, each T x H. dh is T x H: "
            "the loss's gradient for each h, before anything comes back from later timesteps. "
            "Return the loss's gradients for W, U and b, as three dicts shaped like those."
        ),
        "c = f × c_prev + i × g\nh = o × tanh(c)\nσ'(a) = σ(a) × (1 − σ(a))\n"
        "tanh'(a) = 1 − tanh(a)²",
        _after_forward,
        answers.lstm_backward,
        {
            "dc": N_("dc is not carried back. Each timestep passes dc × f to the one before."),
            "f": N_("dc is carried back whole. The forget gate scales it: dc_prev = dc × f."),
            "dh": N_("dh is not carried back. h_prev gets Uᵀ·da from each of the four sums."),
            "slope": N_("The slope of a tanh is missing: dc gains dh × o × (1 − tanh(c)²)."),
            "tanh of c": N_("A tanh is missing: the output gate multiplies tanh(c), not c."),
            "wraps": N_("Before the first timestep come h0 and c0. Index −1 is the last one."),
            "overwrites": N_("Every timestep uses the same weights, so add their gradients up."),
        },
    ),
    Exercise(
        "gru_forward",
        ("h",),
        N_(
            "Run a GRU over one sequence. x is T x D, and h0 is the first state, of H units. W, U "
            "and b are dicts with the keys r, z and n, whose entries are H x D, H x H and H. "
            "Return h at every timestep, as a T x H array."
        ),
        "r = σ(W_r·x + U_r·h_prev + b_r)\nz = σ(W_z·x + U_z·h_prev + b_z)\n"
        "n = tanh(W_n·x + b_n + r × (U_n·h_prev))\nh = z × h_prev + (1 − z) × n",
        lambda rng: _sequence(rng, "rzn"),
        answers.gru_forward,
        EVERY_FORWARD
        | {
            "tanh": N_("A tanh is missing: the sum must be squashed."),
            "blend": N_("z and 1 − z have changed places. Here z is the share that is kept."),
            "reset": N_("Here r scales U_n·h_prev after the product, not h_prev before it."),
        },
    ),
    Exercise(
        "negative_sampling",
        ("loss", "dv", "dW_out"),
        N_(
            "Score one pair of words. v is the centre word's vector, and W_out has a row u for "
            "each word. target is the true neighbour's row, and negatives lists the rows of words "
            "drawn at random; one may be drawn twice. Return the loss, its gradient for v, and "
            "its gradient for all of W_out."
        ),
        "loss = −log σ(u_target·v) − Σ log σ(−u_negative·v)",
        _pair,
        answers.negative_sampling,
        {
            "repeat": N_(
                "A repeated negative is counted once in dW_out. dW_out[negatives] += … does "
                "that: use a loop, or np.add.at."
            ),
            "set": N_("A repeated negative is counted once. It counts each time that it is drawn."),
            "sign": N_("A negative's score needs a minus: σ(−u·v)."),
            "mean": N_("The terms of the loss are added up, not averaged."),
            "ascent": N_(
                "The gradients have the wrong sign. They must point where the loss rises."
            ),
        },
    ),
]


def write_starters(folder: Path) -> list[Path]:
    """A file for each exercise, in the reader's language. None is ever written over."""
    starters = {folder / f"{exercise.name}.py": _starter(exercise) for exercise in EXERCISES}
    if taken := [path for path in starters if path.exists()]:
        raise GatelabError(
            _("{path} exists, and may hold someone's work. Choose another folder.", path=taken[0])
        )
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in starters.items():
        write_file(path, text.encode())
    return list(starters)


def _starter(exercise: Exercise) -> str:
    task = textwrap.fill(_(exercise.task), 88)
    equations = textwrap.indent(exercise.equations, "    ")
    check = _("To check your work, run: gatelab check {file}", file=f"{exercise.name}.py")
    parameters = ", ".join(exercise.draw(np.random.default_rng(0)))
    return f'''"""
{task}

{equations}

{check}
"""

import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def {exercise.name}({parameters}):
    raise NotImplementedError  # {_("Replace this line with your code.")}
    return {", ".join(exercise.returns)}
'''
