"""Settings that cannot work, or would not fit in memory, are refused before anything is built."""

from ..messages import GatelabError, _
from ..tasks.base import SequenceTask
from ..tasks.examples import Sequences
from .settings import RecurrentSettings

MAX_STEP_MB = 500
MAX_PARAMETERS = 5_000_000
EVALUATION_BYTES = 12_000_000


def check_fits(task: SequenceTask, settings: RecurrentSettings) -> int:
    """Returns an upper estimate of the bytes that training and scoring work in."""
    if settings.bidirectional and task.shape in ("next", "generate"):
        raise GatelabError(
            _(
                "This model predicts the next token, so it cannot be bidirectional: "
                "the backward direction would see the answer. Turn bidirectional off."
            )
        )
    weights = _weights(task, settings)
    if weights > MAX_PARAMETERS:
        raise GatelabError(
            _(
                "This model would have about {count:,} weights, and the limit is {limit:,}. "
                "Lower the hidden units, the layers or the embedding size.",
                count=weights,
                limit=MAX_PARAMETERS,
            )
        )
    step_bytes = min(settings.batch, len(task.train)) * _row_bytes(task, settings)
    if step_bytes > MAX_STEP_MB * 1e6:
        raise GatelabError(
            _(
                "One step would need about {need:,.0f} MB of memory, and the limit is {limit} MB. "
                "Lower the batch, the length, the hidden units or the layers.",
                need=step_bytes / 1e6,
                limit=MAX_STEP_MB,
            )
        )
    return 2 * step_bytes + EVALUATION_BYTES + 40 * weights  # an epoch's last batch may be smaller


def evaluation_rows(task: SequenceTask, settings: RecurrentSettings) -> int:
    """How many held-out rows to score at once."""
    return min(512, max(8, EVALUATION_BYTES // _row_bytes(task, settings)))


def _sizes(task: SequenceTask, settings: RecurrentSettings) -> tuple[int, int, int]:
    """The widths of the input, of a layer, and of the output."""
    plan = task.blueprint
    inputs = settings.embedding_size if plan.symbols and settings.embedding_size else plan.inputs
    return inputs, settings.hidden * (1 + settings.bidirectional), plan.outputs


def _weights(task: SequenceTask, settings: RecurrentSettings) -> int:
    inputs, width, outputs = _sizes(task, settings)
    sums = 1 if settings.cell == "rnn" else 4
    cells = sums * width * (inputs + settings.layers * (settings.hidden + width) - width)
    if task.shape in ("generate", "translate"):
        cells += sums * width * ((settings.embedding_size or outputs) + 2 * settings.layers * width)
    return cells + settings.embedding_size * len(task.words) + width * outputs


def _row_bytes(task: SequenceTask, settings: RecurrentSettings) -> int:
    """A trace holds some 14 numbers a unit and step, gradients included."""
    inputs, width, outputs = _sizes(task, settings)
    steps = max(task.train.x.longest, task.scored.x.longest)
    answers = task.train.y.longest if isinstance(task.train.y, Sequences) else 1
    if task.shape in ("generate", "translate"):
        steps += answers
    per_step = 17 * width * settings.layers + 3 * inputs * (1 + settings.bidirectional)
    return 4 * (steps * per_step + 5 * answers * outputs)
