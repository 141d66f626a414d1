"""Settings that cannot work, or would not fit in memory, are refused before anything is built."""

from ..cells.own import cell_of
from ..messages import GatelabError, _
from ..networks.settings import RecurrentSettings
from ..tasks.base import SequenceTask
from ..tasks.examples import Sequences

MAX_STEP_MB = 500
MAX_PARAMETERS = 5_000_000
EVALUATION_BYTES = 8_000_000
SPARE_BYTES = 300_000  # for all the small things


def check_fits(task: SequenceTask, settings: RecurrentSettings) -> int:
    """Returns an upper estimate of the bytes that training and scoring work in."""
    if settings.bidirectional and task.shape in ("next", "generate"):
        raise GatelabError(
            _(
                "This model predicts the next token, so it cannot be bidirectional: "
                "the backward direction would see the answer. Turn bidirectional off."
            )
        )
    if settings.attention and task.shape != "translate":
        raise GatelabError(_("Attention needs an encoder and a decoder. Turn it off."))
    if settings.embeddings == "word2vec" and not settings.embedding_size:
        raise GatelabError(
            _("Word vectors need an embedding. Set the embedding size above 0, such as to 32.")
        )
    weights = count_weights(task, settings)
    if weights > MAX_PARAMETERS:
        raise GatelabError(
            _(
                "This model would have {count:,} weights, and the limit is {limit:,}. "
                "Lower the hidden units, the layers or the embedding size.",
                count=weights,
                limit=MAX_PARAMETERS,
            )
        )
    step_bytes = min(settings.batch, len(task.train)) * _row_bytes(task, settings)
    if step_bytes > MAX_STEP_MB * 1e6:
        raise GatelabError(
            _(
                "One update would need about {need:,.0f} MB of memory, and the limit is {limit} "
                "MB. Lower the batch, the length, the hidden units or the layers.",
                need=step_bytes / 1e6,
                limit=MAX_STEP_MB,
            )
        )
    scoring = min(evaluation_rows(task, settings), len(task.scored)) * _row_bytes(task, settings)
    return max(step_bytes, scoring) + 40 * weights + SPARE_BYTES


def evaluation_rows(task: SequenceTask, settings: RecurrentSettings) -> int:
    """How many held-out rows to score at once. Products are quickest on multiples of 16."""
    fitting = EVALUATION_BYTES // _row_bytes(task, settings) // 16 * 16
    return min(512, max(fitting, min(settings.batch, 32), 8))


def count_weights(task: SequenceTask, settings: RecurrentSettings) -> int:
    plan, cell, cells = task.blueprint, cell_of(settings.cell).about, _cells(task, settings)
    width = settings.hidden * (1 + settings.bidirectional)
    count = sum(len(cell.sums) * H * (D + 1 + H) for D, H, _steps in cells)
    count += (width * (1 + settings.attention) + 1) * plan.outputs
    if plan.shape == "generate":
        count += (plan.inputs + 1) * settings.layers * len(cell.states) * width
    elif plan.symbols:
        count += plan.inputs * settings.embedding_size
    return count + plan.outputs * settings.embedding_size * plan.writes


def _cells(task: SequenceTask, settings: RecurrentSettings) -> list[tuple[int, int, int]]:
    """The inputs, the units and the most steps of each cell that the network would have."""
    plan, directions = task.blueprint, 1 + settings.bidirectional
    width, cells = settings.hidden * directions, []
    above = [width] * (settings.layers - 1)
    if plan.shape != "generate":
        first = (plan.symbols and settings.embedding_size) or plan.inputs
        steps = max(task.train.x.longest, task.scored.x.longest)
        cells += [(inputs, settings.hidden, steps) for inputs in [first, *above]] * directions
    if plan.writes:
        first = settings.embedding_size or plan.outputs
        cells += [(inputs, width, _answers(task)) for inputs in [first, *above]]
    return cells


def _answers(task: SequenceTask) -> int:
    """The most that one row asks for."""
    answers = (task.train.y, task.scored.y)
    return max(y.longest if isinstance(y, Sequences) else 1 for y in answers)


def _row_bytes(task: SequenceTask, settings: RecurrentSettings) -> int:
    """Each cell's trace and the copies that pass between the layers, then the softmax."""
    cell = cell_of(settings.cell).about
    per_unit = len(cell.values) + len(cell.sums) + len(cell.states) + 3
    per_unit += (len(cell.values) + 2 * len(cell.sums)) * cell.reads_sums_back
    numbers = sum((T + 1) * (4 * D + per_unit * H) for D, H, T in _cells(task, settings))
    if settings.attention:
        S, T = _answers(task), max(task.train.x.longest, task.scored.x.longest)
        numbers += 7 * S * T + 6 * (S + T) * settings.hidden * (1 + settings.bidirectional)
    return 4 * (numbers + 5 * _answers(task) * task.blueprint.outputs)
