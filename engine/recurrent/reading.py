"""What a network makes of one input: its answer, and every gate on the way."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ..activations import softmax
from ..batches import END, Batch
from ..cells import Cell
from ..cells.forces import ATTENTION, Force
from ..cells.trace import Trace
from ..jupyter import Displayed
from ..learning import Array
from ..messages import N_, GatelabError, _, listing, shorten
from ..networks.attention import Attention
from ..networks.decoding import decode
from ..networks.dense import NO_DROPOUT
from ..networks.network import Network, Pass
from ..networks.stack import DIRECTIONS, Stack, Unrolled
from ..tasks.base import SequenceTask
from ..tasks.examples import Sequences

MAX_INPUT_STEPS = 1000
LARGEST_INPUT = 1e6
CONTINUATION = 200  # symbols that a next-symbol model writes after a prompt
NO_LABELS = np.zeros(0, np.int32)


@dataclass(frozen=True)
class LayerTrace:
    """One layer and direction. Each value is timesteps x units, in input order."""

    layer: int
    direction: str
    cell: Cell = field(repr=False)
    trace: Trace = field(repr=False)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_") or name == "trace":
            raise AttributeError(name)
        return self.in_input_order(getattr(self.trace, name))

    def in_input_order(self, values: Array) -> Array:
        """From T x H x 1, in the order that this direction read, to T x H."""
        return values[::-1, :, 0] if self.direction == "backward" else values[:, :, 0]

    def as_json(self) -> dict[str, Any]:
        values = {v.symbol: getattr(self, v.symbol).tolist() for v in self.cell.about.shown}
        return {"layer": self.layer, "direction": self.direction, **values}


@dataclass(frozen=True)
class Reading(Displayed):
    shown_by = "show_reading"

    x: Array
    tokens: list[str]  # one for each step of `layers`
    layers: list[LayerTrace]
    output: dict[str, float] | float | str  # label -> probability, a number, or written text
    answers: Array  # probabilities (or the number) x V: one row, or a row for each step or symbol
    outputs: list[Any] | None = None  # where the model answers at every step
    written: list[str] = field(default_factory=list)  # a decoder's symbols, its END included
    decoder: list[LayerTrace] = field(default_factory=list)  # behind an encoder
    warning: str | None = None  # why `output` is not to be trusted; shown in its place
    raw: Array | None = None  # what the head gave, before any softmax
    looks: Attention | None = field(default=None, repr=False)  # as a batch of one

    @property
    def attention(self) -> Array | None:
        """How much each output looked at each input, outputs x inputs."""
        return None if self.looks is None else self.looks.weights[0].T

    def as_json(self) -> dict[str, Any]:
        result: dict[str, Any] = {"tokens": self.tokens, "output": self.output}
        if self.warning:
            result["warning"] = self.warning
        if self.outputs is not None:
            result["outputs"] = self.outputs
        result["layers"] = [layer.as_json() for layer in self.layers]
        if self.decoder:
            result["decoder"] = [layer.as_json() for layer in self.decoder]
        if self.attention is not None:
            result["attention"] = self.attention.tolist()
        return result


def read(
    task: SequenceTask,
    network: Network,
    given: str | Array,  # text, or one of the task's own sequences
    forces: Sequence[Force] = (),
    temperature: float = 0.0,
    seed: int = 0,
) -> Reading:
    x = checked_input(task, given)
    if not 0 <= temperature <= 100:
        raise GatelabError(_("The temperature must be a number from 0 to 100."))
    if network.plan.writes:
        return _write(task, network, x, forces, temperature, seed)
    check_forces(forces, network, len(x))
    done = network.forward(single(x), forces)
    layers, tokens = _layers(network.stack, done.unrolled), task.tokens(x)
    found = partial(Reading, x, tokens, layers, warning=task.warning(x), raw=done.outputs[..., 0])
    if network.plan.numeric:
        numbers = [task.number(output, x) for output in done.outputs.ravel().tolist()]
        each = numbers if task.shape == "every" else None
        return found(numbers[-1], np.array(numbers)[:, None], each)
    answers = np.atleast_2d(softmax(done.outputs)[..., 0])
    if task.shape == "next":
        rest = continuations(network, x, 1, CONTINUATION, temperature, seed, forces)[0]
        return found(task.spell(np.append(x[x != END], rest)), answers)
    named = [dict(zip(task.labels, row)) for row in answers.tolist()]
    outputs = named if task.shape == "every" else None
    return found(named[-1], answers, outputs)


def continuations(
    network: Network,
    prompt: Array,
    count: int,
    most: int,
    temperature: float,
    seed: int = 0,
    forces: Sequence[Force] = (),
) -> list[Array]:
    """Several ways in which a next-symbol model goes on from one prompt."""
    prompts, states = np.repeat(prompt[:, None], count, axis=1), None
    if len(prompt) > 1:
        unrolled = network.forward(Batch(prompts[:-1], None, NO_LABELS), forces).unrolled
        states = network.stack.finals(unrolled)
    shift = len(prompt) - 1  # the last symbol of the prompt is the first step of decoding
    later = [replace(force, step=force.step and force.step - shift) for force in forces]
    return decode(network, states, prompts[-1], most, temperature, seed, later)


def single(x: Array, y: Array = NO_LABELS) -> Batch:
    """One sequence as a batch."""
    return Batch(x[..., None], None, y[..., None])


def as_typed(given: Any) -> str:
    """Numbers from Python take the same way in as typed ones, through the task's own `read`."""
    try:
        return given if isinstance(given, str) else json.dumps(np.asarray(given, float).tolist())
    except (ValueError, TypeError):
        raise GatelabError(_("The input must be text, or rows of numbers of one length.")) from None


def checked_input(task: SequenceTask, given: str | Array) -> Array:
    x = task.read(given) if isinstance(given, str) else given
    if x.size == 0:
        raise GatelabError(_("The input is empty. Type something for the model to read."))
    if not task.words:
        x = _checked_numbers(task, x)
    if len(x) > (most := 1 if task.shape == "generate" else MAX_INPUT_STEPS):
        raise GatelabError(
            _(
                "The input has {count:,} timesteps, and the limit is {limit:,}.",
                count=len(x),
                limit=most,
            )
        )
    return x


def parse_force(text: str, unit: int | None = None, layer: int | None = None) -> Force:
    """GATE=VALUE, or GATE=VALUE@STEP."""
    found = re.fullmatch(r"\s*(\w+)\s*=\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(?:@\s*(\d{1,9})\s*)?", text)
    if not found:
        raise GatelabError(
            _("Cannot read the force “{text}”. Write it like f=1 or i=0@4.", text=shorten(text))
        )
    return Force(
        found[1].lower(), float(found[2]), int(found[3]) if found[3] else None, unit, layer
    )


def check_forces(forces: Sequence[Force], network: Network, steps: int) -> None:
    cell, settings = network.cell, network.settings
    for force in forces:
        if force.gate == ATTENTION and settings.attention:
            _check_look(force, steps)
            continue
        if force.gate not in cell.about.forceable:
            raise GatelabError(
                _(
                    "The {cell} has no gate “{gate}”. You can force: {gates}.",
                    cell=cell.__name__,
                    gate=shorten(force.gate),
                    gates=listing(cell.about.forceable),
                )
            )
        low = cell.about.values[force.gate].lowest
        if not (math.isfinite(force.value) and low <= force.value <= 1):
            raise GatelabError(
                _("{gate} can only be forced to a value from {low} to 1.", gate=force.gate, low=low)
            )
        for number, most, message in (
            (force.step, steps, N_("There is no timestep {number}: they run from 1 to {most}.")),
            (
                force.unit,
                settings.hidden,
                N_("There is no unit {number}: they run from 1 to {most}."),
            ),
            (
                force.layer,
                settings.layers,
                N_("There is no layer {number}: they run from 1 to {most}."),
            ),
        ):
            if number is not None and not 1 <= number <= most:
                raise GatelabError(_(message, number=number, most=most))


def _check_look(force: Force, inputs: int) -> None:
    if force.value not in range(1, inputs + 1) or (force.step is not None and force.step < 1):
        raise GatelabError(
            _(
                "Write attention=INPUT@OUTPUT, both counted from 1. The input has {count} places.",
                count=inputs,
            )
        )


def _checked_numbers(task: SequenceTask, x: Array) -> Array:
    features = task.blueprint.inputs
    if x.ndim == 1 and features == 1:
        x = x[:, None]
    if x.ndim != 2 or x.shape[1] != features or not (np.abs(x) <= LARGEST_INPUT).all():
        raise GatelabError(
            _(
                "The input must be a list of rows, each of {count} numbers within ±{limit:,.0f}.",
                count=features,
                limit=LARGEST_INPUT,
            )
        )
    return x.astype(np.float32)


def _write(
    task: SequenceTask,
    network: Any,  # one that writes
    x: Array,
    forces: Sequence[Force],
    temperature: float,
    seed: int,
) -> Reading:
    assert isinstance(task.train.y, Sequences)
    most, has_encoder = 2 * task.train.y.longest, task.shape == "translate"
    check_forces(forces, network, len(x) if has_encoder else most)
    start, encoded = network.hand_over(single(x), forces, NO_DROPOUT)
    symbols = decode(network, start, np.array([END]), most, temperature, seed, forces, encoded)[0]
    with_end = np.append(symbols, END)[:most]
    done: Pass = network.forward(single(x, with_end), forces)  # the same steps, kept as one trace
    answers, written = softmax(done.outputs)[..., 0], [task.labels[k] for k in with_end]
    text, decoder = task.spell(symbols), _layers(network.stack, done.unrolled)
    if done.encoded is None:
        return Reading(x, written, decoder, text, answers, None, written)
    encoder = _layers(network.encoder, done.encoded)
    return Reading(
        x, task.tokens(x), encoder, text, answers, None, written, decoder, looks=done.attention
    )


def layers_of(network: Any, done: Pass) -> list[LayerTrace]:
    """Every layer and direction of a pass: any encoder's first."""
    encoder = _layers(network.encoder, done.encoded) if done.encoded else []
    return encoder + _layers(network.stack, done.unrolled)


def _layers(stack: Stack, unrolled: Unrolled) -> list[LayerTrace]:
    return [
        LayerTrace(k + 1, *parts)
        for k, (cells, traces) in enumerate(zip(stack.layers, unrolled.traces))
        for parts in zip(DIRECTIONS, cells, traces)
    ]
