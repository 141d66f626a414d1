"""How much of h's gradient reaches a cell's memory within one timestep.

Every `step_back` works this out on its way, as the LSTM's does in its first line, but none returns
it. To show it for any cell, `step` is run again with its memory nudged just after it is computed.
"""

import ast
import inspect
import textwrap
from functools import cache

import numpy as np

from ..compiler import Array, Function
from .cell import Cell
from .trace import Trace

NUDGE = 1e-6


def slope_of_h(cell: Cell, trace: Trace) -> Array:
    """∂h/∂memory at each timestep, T x H x B."""
    about, (T, _rows, B) = cell.about, trace.joined.shape
    a = (cell.W.astype(np.float64) @ trace.joined).reshape(T, len(about.sums), cell.hidden, B)
    for t in range(T if trace.forces else 0):
        assert trace.forces
        trace.forces.set_sums(t, a[t])
    given = {f"a_{name}": a[:, k] for k, name in enumerate(about.sums)}
    given |= {f"{name}_prev": getattr(trace, f"{name}_prev") for name in about.states}
    step = _nudgeable(type(cell).step, about.belt)
    return (step(**given, _nudge=NUDGE)[0] - step(**given, _nudge=-NUDGE)[0]) / (2 * NUDGE)


@cache
def _nudgeable(step: Function, memory: str) -> Function:
    """`step`, with the line `memory = memory + _nudge` after the last that sets the memory."""
    module = ast.parse(textwrap.dedent(inspect.getsource(step)))
    function = module.body[0]
    assert isinstance(function, ast.FunctionDef)
    function.decorator_list = []
    function.args.kwonlyargs.append(ast.arg("_nudge"))
    function.args.kw_defaults.append(None)
    setting = [k for k, line in enumerate(function.body) if _sets(line, memory)]
    if setting:
        function.body[setting[-1] + 1 : 0] = ast.parse(f"{memory} = {memory} + _nudge").body
    names = step.__globals__ | dict(inspect.getclosurevars(step).nonlocals)
    exec(compile(ast.fix_missing_locations(module), inspect.getfile(step), "exec"), names)
    return names[function.name]


def _sets(line: ast.stmt, name: str) -> bool:
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        for node in ast.walk(line)
    )
