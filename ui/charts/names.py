"""Plain words for the symbols."""

from gatelab.engine.messages import N_, _

NAMES = {
    "f": (N_("forget gate"), N_("1 keeps, 0 erases")),
    "i": (N_("input gate"), N_("1 writes, 0 ignores")),
    "g": (N_("candidate"), N_("what it would write")),
    "o": (N_("output gate"), N_("1 shows, 0 hides")),
    "c": (N_("cell state"), N_("the belt")),
    "h": (N_("hidden state"), N_("what the cell shows")),
    "r": (N_("reset gate"), N_("1 uses the past, 0 ignores it")),
    "z": (N_("update gate"), N_("1 keeps, 0 replaces")),
    "n": (N_("candidate"), N_("what it would write")),
}
SIGNED = ("g", "n", "c", "h")  # the others lie between 0 and 1


def name_of(symbol: str) -> str:
    return f"{_(NAMES[symbol][0])} {symbol}"


def hint_of(symbol: str) -> str:
    return _(NAMES[symbol][1])
