# ruff: noqa: E501, SIM905
# fmt: off
"""Invented files in the shapes that people download, each with its right reading.

A shape is a file's name, the text above its rows, a pattern for a row, and any options.
"""

import numpy as np
import pandas as pd

from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import read_labelled, read_lines, read_pairs
from gatelab.engine.messages import GatelabError

COUNT = 72
NEWEST_FIRST = {"backwards": True}
KOREAN = {"encoding": "cp949"}
WESTERN = {"encoding": "cp1252"}

# The values are {v}; {x} and {n} are other numbers. {d}, {m} and {h} are days, months and hours.
SERIES = [
    ("rates.csv", "DATE,DGS10", "{d:%Y-%m-%d},{v}"),
    ("etf.csv", "Date,Open,Close,Dividends", "{d:%Y-%m-%d} 00:00:00-05:00,{x},{v},0.0"),
    ("coin.csv", "timeOpen;name;open;close", '"{d:%Y-%m-%dT%H:%M:%S}.000Z";"2781";{x};{v}', NEWEST_FIRST),
    ("fund.csv", "기준일,기준가(원),전일대비", '{d:%Y.%m.%d},"{v:,}",▲{n}', KOREAN | NEWEST_FIRST),
    ("quotes.csv", "Date;Kurs", "{d:%d.%m.%y};{comma} €", WESTERN | NEWEST_FIRST),
    ("index.csv", "Effective date ,Total return", "{d.month}/{d.day}/{d.year},{v}", {"below": "\nAll rights reserved."}),
    ("bank.csv", "Series Description,Rate\nUnit:,Percent\nMultiplier:,1\nTime Period,RIFSP", "{m:%Y-%m},{v}"),
    ("health.csv", "Indicator,Location,Period,Sex,Value", "Life span,Aland,{year},Both,{v}", NEWEST_FIRST),
    ("prices.csv", "REF_DATE,GEO,UOM_ID,VECTOR,VALUE,DECIMALS", "{m:%Y-%m},Aland,17,v4169,{v},1"),
    ("office.csv", "sep=;\nPeriode;Waarde", "{m:%YMM%m};{comma}", NEWEST_FIRST),
    ("notes.csv", "Month,Sales", "{m:%B %Y},{v}", {"below": '\nFootnotes:\n1,"Revised."\n\nSource: us, 2024'}),
    ("release.csv", "FLOW,LAST UPDATE,TIME_PERIOD,OBS_VALUE", "X,12/03/24 23:00:00,{m:%Y-%m},{v}"),
    ("meta.csv", "Title,Prices\nCDID,D7\nRelease date,17-01-2024\nNotes,", "{m:%Y %b},{v}"),
    ("visits.csv", "# All data\n# 2021\n\nDay Index,Users", "{d:%m/%d/%y},{v}", {"below": ",99999"}),
    ("search.csv", "카테고리: 모든 카테고리\n\n주,커피: (대한민국)", "{d:%Y-%m-%d},{v}"),
    ("power.csv", "날짜,시간,사용량(kWh)", "{h:%Y-%m-%d},{h.hour}시,{v}", KOREAN),
    ("dust.csv", "날짜,측정소명,PM10", "{h:%Y-%m-%d %H}시,종로구,{v}", KOREAN | NEWEST_FIRST),
    ("births.csv", "구분,출생아수(명)", '{year}년,"{v:,}"', KOREAN | {"below": "출처: 통계 연보"}),
    ("meter.csv", "Meter,Start,End,kWh", "77,{h:%d/%m/%Y %H:%M},{h:%d/%m/%Y %H}:59,{v}"),
    ("load.csv", '"Time (CET)","Load [MW]"', '"{h:%d.%m.%Y %H:%M} - {h:%d.%m.%Y %H}:59","{v}"'),
    ("grid.csv", "Delivery Date,Hour Ending,Demand", "{h:%m/%d/%Y},{hour24},{v}"),
    ("tide.csv", "Date Time, Water Level, Quality", "{h:%Y-%m-%d %H:%M}, {v}, v"),
    ("logger.csv", '"Plot Title: 1"\n"#","Date Time, GMT+09:00","Temp, °C"', "{at},{h:%m/%d/%y %I:%M:%S %p},{v}"),
    ("panel.csv", '"Time","cpu"', "{unix}000,{v}%"),
    ("rain.txt", "year\tmonth\train", "{m.year}\t{m.month}\t{v}"),
    ("ice.csv", "Year, Month, Day, Extent\nYYYY, MM, DD, 10^6 sq km", "{d:%Y,  %m,  %d},  {v}"),
    ("anomaly.txt", "% Yearly means\n% Year Anomaly", "  {year}   {v}"),
    ("steps.jsonl", "", '{{"dateTime": "{d:%Y-%m-%d}", "value": "{v}"}}'),
    ("shop.csv", "order_month,revenue", "{m:%b %Y},${v}", NEWEST_FIRST),
    ("curve.csv", "Wall time,Step,Value", "{unix}.25,{at}0,{v}"),
    ("mois.csv", "Mois;Ventes", "{m:%m/%Y};{comma}", WESTERN),
    ("weather.csv", "date,temperature,humidity,wind", "{d:%Y-%m-%d},{v},{n},{x}"),
    ("cases.csv", "Date_reported,Country_code,New_cases,Cumulative_cases", "{d:%Y-%m-%d},AL,{v},{at}{n}"),
]
# The texts are {t} or, in Korean, {k}. The labels are {y}.
LABELLED = [
    ("news.csv", "category,headline,link", '{y},"{t}",https://example.org/a/{n}'),
    ("mail.csv", ",label,text,label_num", '{n},{y},"{t}",{bit}'),
    ("comments.csv", "COMMENT_ID,AUTHOR,DATE,CONTENT,CLASS", 'z13{n}xq{n},{name},{h:%Y-%m-%dT%H:%M:%S},"{t}",{y}'),
    ("posts.csv", "clean_comment,category", '"{t}",{y}'),
    ("intents.tsv", "utterance\tintent", "{t}\t{y}"),
    ("lines.txt", "", "{t}\t{y}", WESTERN),
    ("hub.jsonl", "", '{{"idx": {at}, "sentence": "{t}", "label": "{y}", "label_text": "is {y}"}}'),
    ("topics.jsonl", "", '{{"guid": "ynat-v1_train_{at:05}", "title": "{k}", "label": "{y}"}}'),
    ("crawl.csv", "작성자,평점,리뷰,작성일", "{name},{y},{k},{d:%y.%m.%d.}", KOREAN),
    ("unnamed.csv", "0,1", '"{t}",{y}'),
    ("tickets.csv", "Ticket ID;Description;Department", "T-{n};{t};{y}"),
    ("drugs.tsv", "\tdrugName\treview\trating\tdate\tusefulCount", '{n}\t{name}\t"{t}"\t{y}\t{d:%B %d, %Y}\t{bit}'),
    ("chat.csv", "```csv\ntext,label", '"{t}",{y}', {"below": "```"}),
    ("survey.csv", "Answer,Group,Mood", '"{t}",g{bit},{y}'),
]
# From {t} to {k}.
PAIRS = [
    ("cards.txt", "#separator:tab\n#html:false", "{t}\t{k}"),
    ("corpus.csv", "source,english_sentence,korean_sentence", 'talks {name[0]},"{t}",{k}'),
    ("faq.csv", "Question_ID,Questions,Answers", '{n},"{t}",{k}'),
    ("tuning.jsonl", "", '{{"instruction": "{t}", "input": "", "output": "{k}"}}'),
    ("bitext.csv", "en,fr", '"{t}",{k}'),
    ("subtitles.tsv", "id\teng\tkor\tscore", "{at}\t{t}\t{k}\t{x}"),
]
NAMES = [
    ("babies.csv", "Rank,Name,Count", "{at},{name},{n}"),
    ("monsters.csv", "Name,Description", '{name},"{t}"'),
    ("towns.csv", "id,city,state_id,population", "{n},{name},NY,{v}"),
    ("list.txt", "", "{name}"),
    ("roll.csv", "번호,성명,반", "{at},{name},{bit}", KOREAN),
]


def _fields():
    rng = np.random.default_rng(0)
    english = "the film was good, bad slow lovely plot acting and but quite dull story".split()
    korean = "영화 정말 재미 없다 최고 배우 연기 별로 감동 시간".split()
    days = pd.bdate_range("2021-01-04", periods=COUNT)
    for at, day in enumerate(days):
        hour = pd.Timestamp("2022-02-27") + pd.Timedelta(hours=at)
        value = round(rng.normal(1000, 80), 1)
        yield {
            **{"at": at + 1, "d": day, "h": hour, "hour24": hour.hour + 1, "year": 1940 + at},
            **{"m": pd.Timestamp(2012 + at // 12, at % 12 + 1, 1), "unix": int(hour.timestamp())},
            **{"v": value, "comma": str(value).replace(".", ","), "x": round(rng.normal(5), 2)},
            **{"n": rng.integers(900), "bit": rng.integers(2), "y": rng.choice(list("135"))},
            "t": " ".join(rng.choice(english, rng.integers(5, 15))),
            "k": " ".join(rng.choice(korean, rng.integers(3, 9))),
            "name": "".join(rng.choice(list("aeioulmnrst"), 6)).title(),
        }


ROWS = list(_fields())
KINDS = [
    (SERIES, lambda file: [read_series(file).values.tolist()], lambda row: ["v"]),
    (LABELLED, lambda file: read_labelled(file)[:2], lambda row: ["t" if "{t}" in row else "k", "y"]),
    (PAIRS, lambda file: read_pairs(file)[:2], lambda row: ["t", "k"]),
    (NAMES, lambda file: read_lines(file, of_names=True)[:1], lambda row: ["name"]),
]


def outcomes():
    """For each file: whether, with no option, it is read right or wrong, asked about or refused."""
    return {
        shape[0]: _outcome(read, fields(shape[2]), *shape)
        for shapes, read, fields in KINDS
        for shape in shapes
    }


def _outcome(read, fields, name, above, row, options=None):
    options = options or {}
    rows = [row.format(**each) for each in ROWS][:: -1 if options.get("backwards") else 1]
    text = "\n".join(filter(None, [above, *rows, options.get("below")]))
    try:
        found = read(Source(name, text.encode(options.get("encoding", "utf-8"))))
    except GatelabError as error:
        return "asked" if error.asks else "refused"
    return "right" if list(found) == [[each[key] for each in ROWS] for key in fields] else "wrong"
