"""`python -m tests.support.catalogue` brings the Korean catalogue up to date with the source.

Translations are kept, obsolete entries are dropped, and new ones are left empty to be filled in.
"""

import ast
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[2]
KOREAN = ROOT / "engine" / "locale" / "ko.po"
SOURCES = sorted(
    path for name in ("cli", "engine", "pages", "ui") for path in (ROOT / name).rglob("*.py")
)
MARKERS = ("_", "N_")
HEADER = r"""# Korean for gatelab. Model-translated, and not checked by a native speaker.
# After changing the source, run: python -m tests.support.catalogue
msgid ""
msgstr ""
"Language: ko\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def marked(source):
    """The first argument of each marker. Babel's extractor misses those inside an f-string."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    found = [call.args[0] for call in calls if getattr(call.func, "id", None) in MARKERS]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def source_messages():
    """Each marked message once, in the order of the source."""
    nodes = [node for path in SOURCES for node in marked(path.read_text(encoding="utf-8"))]
    return list(dict.fromkeys(node.value for node in nodes if isinstance(node, ast.Constant)))


def korean_catalogue():
    with KOREAN.open("rb") as file:
        return read_po(file, abort_invalid=True)


def update():
    known, fresh = korean_catalogue(), Catalog("ko")
    for message in source_messages():
        old = known.get(message)
        fresh.add(message, old.string if old else "")
        fresh[message].flags = {"fuzzy"} if old and old.fuzzy else set()
    with KOREAN.open("wb") as file:
        file.write(HEADER.encode())  # Babel's own would hold dates and a made-up translator
        write_po(file, fresh, width=None, omit_header=True)
    return [entry.id for entry in fresh if entry.id and not entry.string]


if __name__ == "__main__":
    missing = update()
    print(*missing, f"{len(missing)} to translate in {KOREAN.relative_to(ROOT)}", sep="\n")
