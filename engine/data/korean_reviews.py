"""Korean film reviews, generated from templates. No person wrote or labelled them."""

import numpy as np

from .account import Account
from .texts import Texts

SUBJECTS = ["영화가", "연기가", "음악이", "결말이", "줄거리가", "연출이", "대사가", "영상이"]
ADVERBS = ["", "정말 ", "너무 ", "꽤 ", "생각보다 "]
# Stems, which take the endings below as they are.
PRAISE = ["좋", "재미있", "멋있", "훌륭했", "신선했", "아름다웠"]
BLAME = ["재미없", "형편없", "지루했", "어색했", "아쉬웠", "유치했"]
NEGATED = {"좋지 않": False, "훌륭하지 않": False, "나쁘지 않": True, "지루하지 않": True}
ENDINGS = ["다", "네요", "습니다", "더라"]


def korean_reviews(count: int = 3000) -> Texts:
    """Some reviews negate, and some turn on "but" (지만), so that the order of words matters."""
    rng = np.random.default_rng(0)
    stems = dict.fromkeys(PRAISE, True) | dict.fromkeys(BLAME, False) | NEGATED

    def clause(subject: str, positive: bool) -> str:
        stem = rng.choice([stem for stem in stems if stems[stem] == positive])
        return f"{subject} {rng.choice(ADVERBS)}{stem}"

    reviews: dict[str, str] = {}
    while len(reviews) < count:
        positive = bool(rng.integers(2))
        first, last = rng.choice(SUBJECTS, 2, replace=False)
        opening = rng.choice(
            ["", f"{clause(first, positive)}고 ", f"{clause(first, not positive)}지만 "]
        )
        text = f"{opening}{clause(last, positive)}{rng.choice(ENDINGS)}"
        reviews[text] = "긍정" if positive else "부정"
    texts, labels = list(reviews), list(reviews.values())
    account = Account(file="생성한 리뷰", is_shipped=True, columns=["text", "label"])
    account.keep(texts, labels)
    account.note("generated", [account.file])
    return Texts(texts, labels, list(range(1, count + 1)), account)
