"""Starting the app."""

import os
import socket
import sys
import threading
import time
import tomllib
import webbrowser
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from gatelab.engine.cells.own import FOLDER_VARIABLE
from gatelab.engine.messages import GatelabError, _
from gatelab.ui.adapters import names_of

APP = Path(__file__).parents[1] / "app.py"
USUAL_PORTS = range(8501, 8600)
OPEN_FILES = 10_000


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help=_("Use 0.0.0.0 to serve a class."))] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help=_("By default the first free from 8501."))
    ] = None,
    browser: Annotated[bool, typer.Option(help=_("Open the app in a browser."))] = True,
    base_path: Annotated[str, typer.Option(help=_("Serve under this path, behind a proxy."))] = "",
    memory: Annotated[
        int | None, typer.Option(min=1, help=_("The MB for all runs, uploads and downloads."))
    ] = None,
    cells: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            exists=True,
            file_okay=False,
            help=_("Offer the cells in this folder's Python files. This runs their code."),
        ),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help=_("Print the version."))] = False,
) -> None:
    if version:
        print(f"gatelab {own_version()}")
        raise typer.Exit
    if cells:
        os.environ[FOLDER_VARIABLE] = str(cells.resolve())
    if context.invoked_subcommand:
        return
    port = free_port(host, [port] if port else list(USUAL_PORTS))
    links = [f"http://{name}:{port}/{base_path.strip('/')}" for name in names_of(host)]
    print(_("gatelab is at {links}. Ctrl+C stops it.", links="  ".join(links)), flush=True)
    if memory:
        os.environ["GATELAB_MEMORY_MB"] = str(memory)
    allow_many_sockets()
    if browser:
        threading.Thread(target=open_when_up, args=(links[0],), daemon=True).start()

    from streamlit.web.cli import main as streamlit

    options = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": base_path.strip("/"),
        "logger.hideWelcomeMessage": "true",  # it looks up the machine's public address
    }
    streamlit(["run", str(APP), *(f"--{name}={value}" for name, value in options.items())])


def own_version() -> str:
    """A checkout that has not been installed has it in its project file."""
    if (project := APP.with_name("pyproject.toml")).exists():
        return tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]
    return metadata.version("gatelab")


def open_when_up(link: str) -> None:
    address = urlsplit(link)
    for _attempt in range(600):
        try:
            socket.create_connection((str(address.hostname), address.port)).close()
        except OSError:
            time.sleep(0.05)
        else:
            webbrowser.open(link)
            return


def allow_many_sockets() -> None:
    """Each student takes several, and macOS allows a program only 256 unless it asks."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def free_port(host: str, ports: list[int]) -> int:
    family, reason = socket.AF_INET6 if ":" in host else socket.AF_INET, ""
    for port in ports:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except OSError as error:
            reason = str(error.strerror)
    raise GatelabError(
        _(
            "Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port.",
            host=host,
            port=ports[0],
            reason=reason,
        )
    )
