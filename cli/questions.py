"""A question about a file's columns, with what the user needs to answer it."""

import re
import shlex

from gatelab.cli.printing import printable
from gatelab.engine.data.account import Account
from gatelab.engine.messages import _, listing
from gatelab.engine.preview import columns_setting

MOST_COLUMNS = 30


def help_with_columns(account: Account) -> str:
    """Each column's first cells, and the option that gives the best guess."""
    columns = list(zip(account.offered, zip(*account.first_rows[:3])))[:MOST_COLUMNS]
    lines = ["", *(f"  {name}: {listing(cells)}" for name, cells in columns)]
    picks = [f"{name}={values[0]}" for name, values in account.groups.items()]
    if guess := [name for name in account.columns if name not in account.time_columns]:
        option = f"columns={columns_setting(guess + picks)}"
        option = option if re.fullmatch(r"[\w.,=-]+", option) else shlex.quote(option)
        lines += ["", _("For example: --set {option}", option=option)]
    return "\n".join(map(printable, lines))
