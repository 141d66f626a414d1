"""The window that slides along a sentence, in counting and in word2vec alike."""

from gatelab.ui.live.scene import Scene


def counter(scene: Scene, key: str) -> int:
    """How often a button such as "Another sentence" has been pressed."""
    return scene.number(key, 0, 10**6)


def in_window(centre: int, length: int, window: int) -> list[int]:
    """The places of a word's neighbours in its sentence."""
    return [k for k in range(length) if 0 < abs(k - centre) <= window]


def frames_after(key: str, at: int, count: int) -> list[dict[str, int]]:
    """What is left to play. From the last frame, it starts again."""
    return [{key: k} for k in range(at + 1, count) or range(count)]


def outline(colour: str) -> str:
    return f"outline:3px solid {colour};font-weight:700"
