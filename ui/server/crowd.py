"""How often the pages of a crowd ask for a frame. They ask less often so that clicks stay quick."""

import asyncio
import time

ALONE_SECONDS = 0.04
CHECK_SECONDS = 0.05
LATE_SECONDS = 0.04  # a server that wakes up later than this has more requests than it can answer
MOST_SLOWED = 3.0


class Crowd:
    def __init__(self) -> None:
        self._slowed = 1.0

    def frame_seconds(self, watching: int) -> float:
        for_others = min(0.002 * watching, 0.09 + 0.00015 * watching)
        return ALONE_SECONDS + for_others * self._slowed

    async def follow_the_load(self) -> None:
        """What a fast machine serves with ease would swamp a slow one."""
        while True:
            due = time.monotonic() + CHECK_SECONDS
            await asyncio.sleep(CHECK_SECONDS)
            self.note_delay(time.monotonic() - due)

    def note_delay(self, seconds: float) -> None:
        change = 1.15 if seconds > LATE_SECONDS else 0.97
        self._slowed = min(max(self._slowed * change, 1.0), MOST_SLOWED)
