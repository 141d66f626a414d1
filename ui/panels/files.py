"""What was read from the files that a run trains on."""

from gatelab.engine.data.account import Account
from gatelab.engine.messages import _, listing, shorten
from gatelab.ui.live.html import Html, card, join, note, row, say, table
from gatelab.ui.live.scene import Scene


def what_was_read(scene: Scene) -> Html:
    account = card(_("How it was read"), [say(sentence) for sentence in scene.task.notes()])
    return row(join([_preview(each) for each in scene.task.accounts]), account, widths=(1.7, 1))


def _preview(account: Account) -> Html:
    rows = [[shorten(cell, 140) for cell in cells] for cells in account.preview]
    choices = _("The columns that the file has: {names}.", names=listing(account.offered))
    return card(
        _("The first rows of {file}", file=account.file),
        table([shorten(name) for name in account.columns], rows),
        len(account.offered) > 1 and note(choices),
    )
