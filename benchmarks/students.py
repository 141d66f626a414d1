"""A scripted student: opens a page as a browser does, and then asks for frames and clicks."""

import asyncio
import json
import random
import secrets
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


@dataclass
class Tally:
    frames: int = 0  # that showed a new step
    playing_seconds: float = 0.0
    clicks: list[float] = field(default_factory=list)  # seconds until each was answered


class Student:
    def __init__(self, url: str, query: str) -> None:
        self.address, self.query = urlsplit(url), query
        self.cookie = f"gatelab={secrets.token_urlsafe(24)}"
        self.have: dict[str, int] = {}
        self.tally = Tally()

    async def __aenter__(self) -> "Student":
        stream = f"ws://{self.address.netloc}{self.address.path}/_stcore/stream"
        self.socket = await connect(
            stream,
            subprotocols=["streamlit"],
            additional_headers={"Cookie": self.cookie},
            proxy=None,
            open_timeout=60,
        )
        request = BackMsg()
        request.rerun_script.query_string = self.query
        await self.socket.send(request.SerializeToString())
        self.token = await self._token()
        self.reader, self.writer = await asyncio.open_connection(
            self.address.hostname, self.address.port
        )
        await self.frame()
        return self

    async def __aexit__(self, *_error: object) -> None:
        self.writer.close()
        await self.socket.close()

    async def frame(self, *actions: dict[str, Any]) -> dict[str, Any]:
        body = orjson.dumps({"token": self.token, "actions": actions, "have": self.have})
        head = (
            f"POST {self.address.path}/_gatelab/frame HTTP/1.1\r\nHost: {self.address.netloc}\r\n"
            f"Cookie: {self.cookie}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        if self.reader.at_eof():  # the server closes a connection that has been idle
            self.writer.close()
            self.reader, self.writer = await asyncio.open_connection(
                self.address.hostname, self.address.port
            )
        self.writer.write(head.encode() + body)
        headers = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        assert headers.startswith(b"http/1.1 200"), headers
        size = int(headers.partition(b"content-length:")[2].split()[0])
        frame = orjson.loads(await self.reader.readexactly(size))
        self.have |= {name: part[0] for name, part in frame["parts"].items()}
        return frame

    async def click(self, action: dict[str, Any]) -> dict[str, Any]:
        began = time.perf_counter()
        frame = await self.frame(action)
        self.tally.clicks.append(time.perf_counter() - began)
        return frame

    async def watch_a_run(self, rng: random.Random) -> None:
        """Train to the end. About every two seconds, pick a step or pause for a moment."""
        frame, asked = await self.click({"do": "train"}), time.perf_counter()
        while frame["busy"]:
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

    async def _token(self) -> str:
        token = ""
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            assert element.WhichOneof("type") not in ("exception", "alert"), element
            if element.HasField("bidi_component"):
                component = element.bidi_component
                token = json.loads(component.json or component.mixed.json)["token"]
            if message.WhichOneof("type") == "script_finished":
                return token
