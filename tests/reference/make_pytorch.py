"""Writes pytorch.safetensors, PyTorch's answers for the tests to match without PyTorch.

From the root of the checkout: python -m tests.reference.make_pytorch
"""

import numpy as np
import safetensors.numpy
import torch

from benchmarks.peer import Model
from tests.networks import PYTORCH_ANSWERS, PYTORCH_MODELS, exact_learner, random_task, whole_batch

RATE, LIMIT = 0.05, 1.5


def model_answers(shape, lengths, symbols, settings):
    task = random_task(shape, lengths, symbols, numeric=not symbols)
    model, batch = Model(exact_learner(task, **settings).network), whole_batch(task)
    model.requires_grad_()
    outputs = model(batch)
    loss = model.loss(outputs, batch)
    loss.backward()
    answers = {"x": batch.x, "y": batch.y, "outputs": outputs.detach(), "loss": loss.detach()}
    for name, weights in model.named_parameters():
        answers |= {f"weights/{name}": weights.detach(), f"gradient/{name}": weights.grad}
    return answers


def optimizer_answers():
    """Twelve updates of seven weights, from gradients that range from tiny to large."""
    first = torch.randn(7, dtype=torch.float64)
    gradients = torch.randn(12, 7, dtype=torch.float64) * torch.logspace(-9, 1, 7)
    gradients[::3] /= 100
    answers = {"first": first, "gradients": gradients, "rate": RATE, "limit": LIMIT}
    for name, kind in {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}.items():
        weights, path = first.clone().requires_grad_(), []
        optimizer = kind([weights], RATE)
        for gradient in gradients:
            weights.grad = gradient.clone()
            optimizer.step()
            path.append(weights.detach().clone())
        answers[name] = torch.stack(path)
    utils = torch.nn.utils
    for name, clip in {"norm": utils.clip_grad_norm_, "entry": utils.clip_grad_value_}.items():
        answers[name] = gradients.clone()
        for weights.grad in answers[name]:
            clip([weights], LIMIT)
    return answers


if __name__ == "__main__":
    torch.manual_seed(0)
    cases = {name: model_answers(*model) for name, model in PYTORCH_MODELS.items()}
    cases["optimizers"] = optimizer_answers()
    arrays = {
        f"{case}/{name}": np.asarray(value).copy()
        for case, answers in cases.items()
        for name, value in answers.items()
    }
    safetensors.numpy.save_file(arrays, PYTORCH_ANSWERS, {"torch": torch.__version__})
