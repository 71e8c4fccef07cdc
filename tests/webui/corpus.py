"""A small collection in which "jaguar" has three senses, each with two sides."""

import random

from tests.indexing import write_jsonl

SENSES = {
    "cars": (
        "car sedan engine driving",
        "dealer price lease warranty financing showroom",
        "racing circuit lap driver podium championship",
    ),
    "cats": (
        "cat wild animal predator",
        "hunting prey deer ambush bite claws",
        "rainforest habitat conservation reserve amazon endangered",
    ),
    "games": (
        "atari console game cartridge",
        "processor chip memory hardware graphics circuitry",
        "collector auction rare boxed vintage nostalgia",
    ),
}
EACH = 28
SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
MARKUP = {
    "id": "markup",
    "title": f'=1+1 Jaguar <b>sedan</b> {SCRIPT}"',
    "text": f"</p></title></textarea>{SCRIPT} jaguar car engine dealer price lease {{{{ 7*7 }}}}",
    "url": "javascript:window.ran=1",
    "sense": '"><img src=x>',
}
NOTE = "A jaguar is a wild cat, a predator that hunts prey in the rainforest.\n"
TOTAL = len(SENSES) * EACH + 2


def rows():
    chance = random.Random(0)
    for sense, (shared, *sides) in SENSES.items():
        for number in range(EACH):
            words = chance.sample(shared.split(), 3) + chance.sample(sides[number % 2].split(), 4)
            yield {
                "id": f"{sense}-{number}",
                "title": f"Jaguar {words[0]} and {words[3]}",
                "text": f"The jaguar: {' '.join(words)}.",
                "url": f"https://example.org/{sense}/{number}",
                "sense": sense,
                "tags": ["odd" if number % 2 else "even", "jaguar"],
            }
    yield MARKUP


def write(folder):
    write_jsonl(folder / "jaguar.jsonl", rows())
    (folder / "note.txt").write_text(NOTE)
    return folder
