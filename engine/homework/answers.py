"""The right answer to each exercise, and the answers that the usual mistakes would give.

These share no code with the engine. A `mistake` names a hint in exercises.py.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray
Named = dict[str, Array]
NUDGE = 1e-6


def sigmoid(a: Array) -> Array:
    return 1 / (1 + np.exp(-a))


def rnn_forward(x: Array, h0: Array, W: Array, U: Array, b: Array, mistake: str = "") -> Named:
    h = [h0 * (mistake != "start")]
    for x_t in x:
        h_prev = h0 if mistake == "stuck" else h[-1]
        a = W @ x_t + (U.T if mistake == "transposed" else U) @ h_prev + b * (mistake != "bias")
        h.append(a if mistake == "tanh" else np.tanh(a))
    return {"h": np.array(h[1:])}


def lstm_trace(
    x: Array, h0: Array, c0: Array, W: Named, U: Named, b: Named, mistake: str = ""
) -> Named:
    h, c = h0 * (mistake != "start"), c0 * (mistake != "start")
    timesteps = []
    for x_t in x:
        h_prev, c_prev = (h0, c0) if mistake == "stuck" else (h, c)
        a = {k: W[k] @ x_t + U[k] @ h_prev + b[k] * (mistake != "bias") for k in W}
        f, i, o = sigmoid(a["f"]), sigmoid(a["i"]), sigmoid(a["o"])
        g = {"candidate": sigmoid(a["g"]), "tanh of g": a["g"]}.get(mistake, np.tanh(a["g"]))
        c = (1 - f if mistake == "forget" else f) * c_prev + i * g
        h = o * (c if mistake == "tanh of c" else np.tanh(c))
        timesteps.append((f, i, g, o, c, h))
    return dict(zip("figoch", np.swapaxes(timesteps, 0, 1)))


def lstm_forward(**given: Any) -> Named:
    trace = lstm_trace(**given)
    return {"h": trace["h"], "c": trace["c"]}


def lstm_backward(trace: Named, dh: Array, mistake: str = "", **given: Any) -> dict[str, Named]:
    """The right answer needs no chain rule: it is measured on the forward pass."""
    if mistake:
        return _backpropagated(given["x"], given["h0"], given["c0"], given["U"], trace, dh, mistake)

    def loss() -> float:
        return np.sum(dh * lstm_trace(**given)["h"])

    return {f"d{kind}": {k: _slopes(loss, w) for k, w in given[kind].items()} for kind in "WUb"}


def _backpropagated(
    x: Array, h0: Array, c0: Array, U: Named, trace: Named, dh_above: Array, mistake: str
) -> dict[str, Named]:
    found: dict[str, Any] = {name: dict.fromkeys(U, 0) for name in ("dW", "dU", "db")}
    dh_later, dc_later = np.zeros_like(h0), np.zeros_like(c0)
    for t in reversed(range(len(x))):
        f, i, g, o, c = (trace[name][t] for name in "figoc")
        h_prev, c_prev = (trace["h"][t - 1], trace["c"][t - 1]) if t else (h0, c0)
        if mistake == "wraps":
            h_prev, c_prev = trace["h"][t - 1], trace["c"][t - 1]
        dh = dh_above[t] + dh_later * (mistake != "dh")
        dc = dc_later * (mistake != "dc") + dh * o * (1 - (mistake != "slope") * np.tanh(c) ** 2)
        da = {
            "f": dc * c_prev * f * (1 - f),
            "i": dc * g * i * (1 - i),
            "g": dc * i * (1 - g**2),
            "o": dh * (c if mistake == "tanh of c" else np.tanh(c)) * o * (1 - o),
        }
        dh_later = np.sum([U[k].T @ da[k] for k in da], axis=0)
        dc_later = dc if mistake == "f" else dc * f
        for k in da:
            parts = {"dW": np.outer(da[k], x[t]), "dU": np.outer(da[k], h_prev), "db": da[k]}
            for name, part in parts.items():
                found[name][k] = found[name][k] * (mistake != "overwrites") + part
    return found


def gru_forward(x: Array, h0: Array, W: Named, U: Named, b: Named, mistake: str = "") -> Named:
    h = [h0 * (mistake != "start")]
    for x_t in x:
        h_prev = h0 if mistake == "stuck" else h[-1]
        of_x = {k: W[k] @ x_t + b[k] * (mistake != "bias") for k in W}
        r, z = (sigmoid(of_x[k] + U[k] @ h_prev) for k in "rz")
        past = U["n"] @ (r * h_prev) if mistake == "reset" else r * (U["n"] @ h_prev)
        n = of_x["n"] + past if mistake == "tanh" else np.tanh(of_x["n"] + past)
        z = 1 - z if mistake == "blend" else z
        h.append(z * h_prev + (1 - z) * n)
    return {"h": np.array(h[1:])}


def negative_sampling(
    v: Array, W_out: Array, target: int, negatives: list[int], mistake: str = ""
) -> dict[str, Any]:
    drawn = list(dict.fromkeys(negatives)) if mistake == "set" else negatives
    sign = 1 if mistake == "sign" else -1

    def loss() -> float:
        against = np.log(sigmoid(sign * W_out[drawn] @ v))
        total = -np.log(sigmoid(W_out[target] @ v)) - against.sum()
        return total / (1 + len(drawn)) if mistake == "mean" else total

    found: dict[str, Any] = {"loss": loss(), "dv": _slopes(loss, v), "dW_out": _slopes(loss, W_out)}
    if mistake == "repeat":
        found["dW_out"] /= np.maximum(np.bincount(drawn, minlength=len(W_out)), 1)[:, None]
    if mistake == "ascent":
        found |= {"dv": -found["dv"], "dW_out": -found["dW_out"]}
    return found


def _slopes(loss: Callable[[], float], weights: Array) -> Array:
    """Central differences, one entry at a time."""
    slopes = np.zeros_like(weights)
    for place in np.ndindex(weights.shape):
        usual, losses = weights[place], []
        for nudge in (NUDGE, -NUDGE):
            weights[place] = usual + nudge
            losses.append(loss())
        weights[place], slopes[place] = usual, (losses[0] - losses[1]) / (2 * NUDGE)
    return slopes
