"""300 phones vote at the same instant: python -m benchmarks.votes [--phones N] [--copies N]

Each joins through the real page and asks every second what to show, as phone.js does. The clock
runs from the instant of voting until the count that the teacher's page reads is complete.
"""

import argparse
import asyncio
import os
import random
import re
import tempfile
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import numpy as np

from benchmarks.app import running_app
from gatelab.ui.lessons.classes import Round, Stage, Teacher, count_votes
from gatelab.ui.lessons.files import places_of
from gatelab.ui.lessons.projector import COUNT_SECONDS


class Phone:
    def __init__(self, url: str, code: str) -> None:
        self.address, self.code, self.cookie = urlsplit(url), code, ""
        self.turn = asyncio.Lock()

    async def join(self) -> int:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.address.port)
        head, page = await self.request("GET", "/join")
        self.cookie = re.findall(r"gatelab=[^;]+", head)[0]
        return len(page)

    async def request(self, method: str, path: str, more: str = "") -> tuple[str, bytes]:
        async with self.turn:
            self.writer.write(
                f"{method} {path}?code={self.code}{more} HTTP/1.1\r\nAccept: text/html\r\n"
                f"Host: {self.address.netloc}\r\nCookie: {self.cookie}\r\n\r\n".encode()
            )
            head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
            assert head.startswith("HTTP/1.1 200"), head
            size = int(head.partition("content-length:")[2].split()[0])
            return head, await self.reader.readexactly(size)

    async def follow(self) -> None:
        await asyncio.sleep(random.random())
        while True:
            self.screen = (await self.request("GET", "/_gatelab/class"))[1]
            await asyncio.sleep(1)


async def seconds_to_vote(phones: list[Phone], asked: Round) -> tuple[float, list[int]]:
    """Also returns the tally that the phones meant."""
    count = len(asked.place.step.answers)
    answers = [random.randint(1, count) for _phone in phones]
    began = time.perf_counter()
    votes = [f"&round={asked.id}&answer={answer}" for answer in answers]
    await asyncio.gather(*(p.request("POST", "/_gatelab/class", v) for p, v in zip(phones, votes)))
    assert sum(count_votes(asked)) == len(phones)
    return time.perf_counter() - began, [answers.count(k + 1) for k in range(count)]


async def measure(urls: list[str], count: int) -> None:
    teacher = Teacher("teacher")
    code = teacher.start().code
    phones = [Phone(urls[k % len(urls)], code) for k in range(count)]
    sizes = await asyncio.gather(*(phone.join() for phone in phones))
    following = [asyncio.create_task(phone.follow()) for phone in phones]
    seconds, wrong = [], 0
    for place in places_of("3-why-it-forgets") * 2:
        teacher.ask(place)
        await asyncio.sleep(2)
        asked = teacher.classes()[0].rounds()[-1]
        taken, meant = await seconds_to_vote(phones, asked)
        teacher.advance(asked, Stage.TALLY)
        wrong += int(np.abs(np.subtract(teacher.classes()[0].rounds()[-1].tally, meant)).sum())
        seconds.append(taken)
    assert not any(task.done() for task in following)
    print(f"{count} phones, {len(urls)} of the app, {len(seconds)} questions. ", end="")
    print(f"The page is {sizes[0] / 1000:.1f} kB. Votes lost or miscounted: {wrong}.\n")
    print("| What | Measured | Target |\n|---|--:|--:|")
    for what, figure in (
        ("All votes counted, median", np.median(seconds)),
        ("All votes counted, slowest", max(seconds)),
        ("The same, plus the projector's longest wait to look", max(seconds) + COUNT_SECONDS),
    ):
        print(f"| {what} | {figure:.2f} s | at most 1 s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=300)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, ExitStack() as stack:
        os.environ["GATELAB_HOME"] = home
        urls = [stack.enter_context(running_app()).url for _copy in range(options.copies)]
        asyncio.run(measure(urls, options.phones))


if __name__ == "__main__":
    main()
