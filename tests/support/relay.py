"""A TCP relay on loopback, between a browser and the app. Stopping it is a real cut."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from support.harness import free_port


class Relay:
    def __init__(self, app):
        self.port, self._target = free_port(), ("127.0.0.1", urlsplit(app.url).port)
        self.url = f"http://127.0.0.1:{self.port}"
        self.restore()

    def restore(self):
        self._sockets = [socket.create_server(("127.0.0.1", self.port))]
        threading.Thread(target=self._accept, args=(self._sockets,), daemon=True).start()

    def cut(self):
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self, sockets):
        with suppress(OSError):
            while True:
                sockets += (
                    pair := [sockets[0].accept()[0], socket.create_connection(self._target)]
                )
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=_pass_on, args=ends, daemon=True).start()


def _pass_on(source, target):
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while piece := source.recv(65536):
            target.sendall(piece)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)
