"""Brings a word2vec run that was saved in format 1 up to date."""

from math import ceil

import numpy as np

from ..run_file import Contents
from .model import row_width
from .sampler import UnigramSampler, keep_probabilities


def upgrade(saved: Contents) -> None:
    """It kept each word's two vectors side by side, and cut an epoch into other steps."""
    dim = saved.about["settings"]["dim"]
    matrices = saved.arrays["state"].reshape(-1, 2, dim).swapaxes(0, 1)
    saved.arrays["state"] = np.pad(matrices, [(0, 0), (0, 0), (0, row_width(dim) - dim)]).ravel()
    saved.task["steps_an_epoch"] = _steps_an_epoch(saved)


def _steps_an_epoch(saved: Contents) -> int:
    """The file does not say, so this is the sum that format 1 did. The run keeps that number."""
    settings, counts = saved.about["settings"], saved.task_arrays["counts"]
    window, K, length = settings["window"], settings["negatives"], len(saved.task_arrays["text"])
    kept = counts * keep_probabilities(counts, settings["subsample"])
    drawn = UnigramSampler(counts, settings["power"]).probabilities
    used = (kept / kept.sum() + K * drawn) / (1 + K)
    size = 5 / (used @ used * (settings["lr"] * (window + 1) * (K + 1)))
    words = 2.95 * int(np.clip(size, 16, 2048 - 2 * window)) / max(kept.sum() / (length + 1), 0.1)
    return ceil(length / min(words, max(length / 40, 64)))
