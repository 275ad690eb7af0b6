"""Small model-written corpora: abstracts in three languages, and papers without labels."""

import json
import random
import re
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "data" / "sample"

# For each role its sentence frames, and the nouns that fill them.
FRAMES = {
    "en": {
        "background": ["In recent years {} has spread.", "Little is known about {} so far."],
        "aim": ["The aim of this study is to describe {}.", "Here we ask how {} behaves."],
        "result": ["Our results show that {} declined.", "It turned out that {} was stable."],
    },
    "de": {
        "Hintergrund": ["In den letzten Jahren nahm {} zu.", "Über {} ist bisher wenig bekannt."],
        "Ziel": ["Ziel dieser Arbeit ist es, {} zu prüfen.", "Wir untersuchen hier z. B. {}."],
        "Ergebnis": ["Die Ergebnisse zeigen, dass {} sinkt.", "Schließlich ließ sich {} messen."],
    },
    "ru": {
        "фон": ["В последние годы растёт {}.", "До сих пор мало изучен вопрос про {}."],
        "цель": ["Целью данной работы является {}.", "В этой статье мы рассматриваем {}."],
        "итог": ["Результаты показывают, что {} снижается.", "Было установлено, что {} растёт."],
    },
}
NOUNS = {
    "en": "moss rain peat frost soil wind salt clay fog ice sand dust silt hail bark reed",
    "de": "Moos Regen Torf Frost Boden Wind Salz Ton Nebel Eis Sand Staub Löß Hagel Rinde Schilf",
    "ru": "мох дождь торф мороз грунт ветер соль глина туман лёд песок пыль ил град кора камыш",
}


def abstracts(language, count=30, seed=0):
    """Documents as lists of (sentence, role), with the roles in no order."""
    chance, nouns = random.Random(seed), NOUNS[language].split()
    frames = [(frame, role) for role, listed in FRAMES[language].items() for frame in listed]
    return [
        [
            (frame.format(" ".join(chance.sample(nouns, 5))), role)
            for frame, role in chance.sample(frames, 4)
        ]
        for _ in range(count)
    ]


def write_abstracts(path, documents, roles=None):
    """JSON Lines. `roles` renames some of the roles."""
    records = (
        {"sentences": [s for s, _ in d], "labels": [(roles or {}).get(r, r) for _, r in d]}
        for d in documents
    )
    lines = (json.dumps(record, ensure_ascii=False) for record in records)
    Path(path).write_text("\n".join(lines), encoding="utf-8")
    return path


def write_unlabelled(folder, count=30):
    """The first papers of the sample corpus, without their labels and alignments."""
    Path(folder).mkdir()
    for paper in sorted(SAMPLE.glob("*.xml"))[:count]:
        text = re.sub(r' (HUMAN|DOCUMENTC)="[^"]*"', "", paper.read_text(encoding="utf-8"))
        Path(folder, paper.name).write_text(text, encoding="utf-8")
    return folder
