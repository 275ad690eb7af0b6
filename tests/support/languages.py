"""Small model-written corpora in Japanese and Thai: each role's cues around shared topics."""

import csv
import random

# For each language: its topics, and for each role its frames and the cue in each.
CASES = {
    "ja": (
        "画像認識 音声合成 機械翻訳 交通予測 水質管理 地震観測 新素材 太陽電池 ロボット制御 "
        "データ圧縮 農業支援 医療診断 BERT 暗号通信 気象解析 教育評価",
        {
            "Background": {
                "従来の研究では{}と{}が別だ。": "従来の研究では",
                "{}や{}が広く用いられている。": "が広く用いられている",
            },
            "Aim": {
                "本稿の目的は{}による{}。": "本稿の目的は",
                "{}向け{}を新たに提案する。": "を新たに提案する",
            },
            "Result": {
                "実験の結果、{}は{}より3.5倍速い。": "実験の結果",
                "{}で{}の有効性を確認した。": "の有効性を確認した",
            },
        },
    ),
    "th": (
        "ข้าวโพด น้ำท่วม โรงเรียน ภาษาจีน สุขภาพ ป่าไม้ ตลาดหุ้น ดนตรี ยางพารา เกษตรกร "
        "จราจร แสงแดด อาหารทะเล ชุมชน ไฟฟ้า COVID",
        {
            "Background": {"งานวิจัยที่ผ่านมาเน้น{}{}": "งานวิจัยที่ผ่านมาเน้น"},
            "Aim": {"บทความนี้นำเสนอ{}{}": "บทความนี้นำเสนอ"},
            "Result": {"ผลการทดลองแสดงให้เห็นว่า{}{}": "ผลการทดลองแสดงให้เห็นว่า"},
        },
    ),
}


def cues(language):
    """Each cue of the language, with its role."""
    return {cue: role for role, frames in CASES[language][1].items() for cue in frames.values()}


def write_table(path, language, documents=30):
    """A table of documents with two sentences of each role."""
    topics, roles = CASES[language]
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["doc", "text", "label"])
        for number in range(documents):
            for role in chance.sample([*roles] * 2, 6):
                frame = chance.choice(list(roles[role]))
                writer.writerow([number, frame.format(*chance.sample(topics.split(), 2)), role])
    return path
