"""A toy text from a small grammar. Words of one kind share their neighbours and so group together.

Its rules tell only of gender and of rank, so two dimensions are enough for the analogy.
"""

import numpy as np

SENTENCES = 2000

# A sentence is a gender's phrase, a person and a rank's phrase. Bars separate a slot's choices.
# No word is common to all sentences, and gender and rank get as many words each: otherwise two
# dimensions go to something else.
GENDERS = {
    "en": (
        "he greets|thanks his brother|father|uncle|son",
        "she visits|hugs her sister|mother|aunt|daughter",
    ),
    "ko": (
        "그가 아끼는|따르는 듬직한|성실한 형|아버지|삼촌|아들",
        "그녀가 반기는|돌보는 현명한|명랑한 언니|어머니|이모|딸",
    ),
}
PEOPLE = {
    "en": (
        ("a poor|plain man", "the rich|proud king"),
        ("a poor|plain woman", "the rich|proud queen"),
    ),
    "ko": (
        ("가난한|소박한 시골 남자", "부유한|당당한 궁궐 왕"),
        ("가난한|소박한 시골 여자", "부유한|당당한 궁궐 여왕"),
    ),
}
RANKS = {
    "en": ("feeding|herding cows|goats|geese|sheep", "wearing|buying gold|silk|pearls|rubies"),
    "ko": ("소를|염소를|닭을|양을 기른다|먹인다", "황금을|비단을|진주를|보석을 두른다|모은다"),
}
# The first is to the second as the third is to the fourth.
ANALOGY = {"en": ("man", "king", "woman", "queen"), "ko": ("남자", "왕", "여자", "여왕")}


def toy_text(language: str, seed: int) -> str:
    rng = np.random.default_rng([seed, 4])
    rules = [
        [slot.split("|") for slot in f"{gender} {person} {rank}".split()]
        for gender, people in zip(GENDERS[language], PEOPLE[language])
        for person, rank in zip(people, RANKS[language])
    ]
    chosen = [rules[number] for number in rng.integers(len(rules), size=SENTENCES)]
    return "\n".join(
        " ".join(slot[int(rng.random() * len(slot))] for slot in rule) for rule in chosen
    )
