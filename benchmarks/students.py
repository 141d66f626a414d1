"""A scripted student: opens a page as a browser does, and then asks for frames and clicks."""

import asyncio
import gzip
import json
import math
import random
import secrets
import time
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import orjson
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

IDLE_SECONDS = 3  # the server closes a connection that has been idle for 5


@dataclass
class Tally:
    opening_seconds: float = 0.0  # until the first frame
    frames: int = 0  # that showed a new step
    playing_seconds: float = 0.0
    clicks: list[float] = field(default_factory=list)  # seconds until each was answered


@lru_cache(maxsize=1000)
def read_reply(reply: bytes, is_compressed: bool) -> dict[str, Any]:
    """Equal replies are read once. Real students would not read theirs on the server's cores."""
    frame = orjson.loads(gzip.decompress(reply) if is_compressed else reply)
    return frame | {"parts": {name: part[:1] for name, part in frame["parts"].items()}}


class Student:
    def __init__(self, url: str, link: str) -> None:
        self.address = urlsplit(url)
        self.page, _mark, self.query = link.partition("?")
        self.cookie = f"gatelab={secrets.token_urlsafe(24)}"
        self.have: dict[str, int] = {}
        self.tally = Tally()

    async def __aenter__(self) -> "Student":
        began = time.perf_counter()
        stream = f"ws://{self.address.netloc}{self.address.path}/_stcore/stream"
        self.socket = await connect(
            stream,
            subprotocols=["streamlit"],
            additional_headers={"Cookie": self.cookie},
            proxy=None,
            open_timeout=60,
            ping_interval=None,
        )
        self.token = ""
        buttons = await self._run_script()
        if not self.token:  # a lesson asks for a prediction first
            await self._run_script(next(button for button in buttons if "answer" in button))
        self.reader, self.writer = await asyncio.open_connection(
            self.address.hostname, self.address.port
        )
        self.answered = time.perf_counter()
        await self.frame()
        self.tally.opening_seconds = time.perf_counter() - began
        return self

    async def __aexit__(self, *_error: object) -> None:
        self.writer.close()
        await self.socket.close()

    async def frame(self, *actions: dict[str, Any]) -> dict[str, Any]:
        body = orjson.dumps({"token": self.token, "actions": actions, "have": self.have})
        head = (
            f"POST {self.address.path}/_gatelab/frame HTTP/1.1\r\nHost: {self.address.netloc}\r\n"
            f"Cookie: {self.cookie}\r\nAccept-Encoding: gzip\r\n"
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        if time.perf_counter() > self.answered + IDLE_SECONDS:
            self.writer.close()
            self.reader, self.writer = await asyncio.open_connection(
                self.address.hostname, self.address.port
            )
        self.writer.write(head.encode() + body)
        headers = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        assert headers.startswith(b"http/1.1 200"), headers
        size = int(headers.partition(b"content-length:")[2].split()[0])
        reply = await self.reader.readexactly(size)
        frame = read_reply(reply, b"encoding: gzip" in headers)
        self.answered = time.perf_counter()
        self.have |= {name: part[0] for name, part in frame["parts"].items()}
        return frame

    async def click(self, action: dict[str, Any]) -> dict[str, Any]:
        began = time.perf_counter()
        frame = await self.frame(action)
        self.tally.clicks.append(time.perf_counter() - began)
        return frame

    async def watch_a_run(self, rng: random.Random, seconds: float = math.inf) -> None:
        """Train to the end. About every two seconds, pick a timestep or pause for a moment."""
        frame, asked = await self.click({"do": "train"}), time.perf_counter()
        until = asked + seconds
        while frame["busy"] and asked < until:
            await asyncio.sleep(asked + frame["seconds"] - time.perf_counter())
            began, asked, before = asked, time.perf_counter(), frame["controls"]
            lot = rng.random() / frame["seconds"]
            frame = await (self.click({"step": rng.randint(1, 5)}) if lot < 0.4 else self.frame())
            self.tally.playing_seconds += asked - began
            self.tally.frames += frame["controls"] != before
            if 0.4 <= lot < 0.5 and frame["busy"]:
                await self.click({"do": "pause"})
                await asyncio.sleep(0.5)
                frame, asked = await self.click({"do": "train"}), time.perf_counter()

    async def _run_script(self, pressed: str = "") -> list[str]:
        """Notes the live panel's token, and returns the page's buttons."""
        request, buttons = BackMsg(), []
        request.rerun_script.query_string, request.rerun_script.page_name = self.query, self.page
        if pressed:
            request.rerun_script.widget_states.widgets.add(id=pressed, trigger_value=True)
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            assert not element.HasField("exception") and element.alert.format != Alert.ERROR, (
                element
            )
            buttons.append(element.button.id)
            if element.bidi_component.component_name == "gatelab":
                component = element.bidi_component
                self.token = json.loads(component.json or component.mixed.json)["token"]
            is_over = message.WhichOneof("type") == "script_finished"
            if is_over and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return buttons
