"""A toy text from a small grammar. Words of one kind share their neighbours and so group together.

Its rules tell only of gender and of rank, so two dimensions are enough for the analogy. No word
is common to all sentences, and gender and rank get about as many words each: otherwise two
dimensions go to something else.
"""

from itertools import product

import numpy as np

SENTENCES = 2000

# A sentence is a gender's phrase, a person and a rank's phrase. Bars separate a slot's choices.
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
RANKS = {
    "en": (
        "a poor|plain {} feeding|herding cows|goats|geese|sheep on farms",
        "the rich|proud {} wearing|buying gold|silk|pearls|rubies at court",
    ),
    "ko": (
        "가난한|소박한 시골 {} 들에서 소를|염소를|닭을|양을 기른다|먹인다",
        "부유한|당당한 궁궐 {} 대궐에서 황금을|비단을|진주를|보석을 두른다|모은다",
    ),
}
# For each gender and rank: a word of the analogy, and others like it. These get one more phrase of
# their gender, which sets them a little apart, so that the analogy has one best answer.
PEOPLE = {
    "en": (
        ("man", "boy|lad|fellow|shepherd his nephew|grandson"),
        ("king", "prince|duke|lord|baron his nephew|grandson"),
        ("woman", "girl|lass|maid|milkmaid her niece|granny"),
        ("queen", "princess|duchess|lady|baroness her niece|granny"),
    ),
    "ko": (
        ("남자", "소년|총각|사내|아저씨 듬직한|성실한 남동생|손자"),
        ("왕", "왕자|세자|대군|영주 듬직한|성실한 남동생|손자"),
        ("여자", "소녀|처녀|아낙|아주머니 현명한|명랑한 여동생|손녀"),
        ("여왕", "공주|왕녀|왕비|귀부인 현명한|명랑한 여동생|손녀"),
    ),
}
# The first is to the second as the third is to the fourth.
ANALOGY = {language: tuple(word for word, _others in kinds) for language, kinds in PEOPLE.items()}


def toy_text(language: str) -> str:
    rng, kinds = np.random.default_rng(0), product(GENDERS[language], RANKS[language])
    rules = [
        [slot.split("|") for slot in f"{gender} {rank.format(person)}".split()]
        for (gender, rank), people in zip(kinds, PEOPLE[language])
        for person in people
    ]
    return "\n".join(
        " ".join(slot[int(rng.random() * len(slot))] for slot in rules[number % len(rules)])
        for number in range(SENTENCES)
    )
