"""A toy text from a small grammar. Words of one kind share their neighbours and so group together.

The four people differ in rank and in gender, each with neighbours of its own: hence the analogy.
"""

import numpy as np

SENTENCES = 3000

# In a rule, one of the words between bars is chosen at random. Rules are equally likely.
RULES = {
    "en": [
        "the king rules|guards his castle|kingdom",
        "the queen rules|guards her castle|kingdom",
        "the man ploughs|waters his field|garden",
        "the woman ploughs|waters her field|garden",
        "a furry|wild cat|dog|fox|rabbit runs|sleeps",
        "we eat|peel sweet|ripe apples|pears|peaches|plums",
    ],
    "ko": [
        "왕, 그는 궁궐을|나라를 다스린다|지킨다",
        "여왕, 그녀는 궁궐을|나라를 다스린다|지킨다",
        "남자, 그는 밭을|정원을 가꾼다|일군다",
        "여자, 그녀는 밭을|정원을 가꾼다|일군다",
        "귀여운|날쌘 고양이|강아지|여우|토끼 뛴다|잔다",
        "달콤한|싱싱한 사과|배|복숭아|자두 먹는다|깎는다",
    ],
}
# The first is to the second as the third is to the fourth.
ANALOGY = {"en": ("man", "king", "woman", "queen"), "ko": ("남자", "왕", "여자", "여왕")}


def toy_text(language: str, seed: int) -> str:
    rng = np.random.default_rng([seed, 4])
    rules = [[slot.split("|") for slot in rule.split()] for rule in RULES[language]]
    chosen = [rules[number] for number in rng.integers(len(rules), size=SENTENCES)]
    return "\n".join(
        " ".join(slot[int(rng.random() * len(slot))] for slot in rule) for rule in chosen
    )
