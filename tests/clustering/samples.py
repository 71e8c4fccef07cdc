"""Made-up search results, model-labelled by sense."""

import random

SENSES = {
    "cars": [
        "The new Jaguar saloon car has a supercharged engine and leather seats",
        "Used Jaguar cars for sale at your local dealer, with low mileage",
        "Jaguar sports car review: engine, gearbox and handling on the road",
        "Classic Jaguar cars restored, from the engine to the chrome wheels",
        "Compare prices of Jaguar luxury cars and book a test drive at a dealer",
        "Jaguar recalls cars over a fault in the brakes and the engine",
        "Leasing a Jaguar car: dealer offers on the saloon and the coupe",
        "Spare parts for Jaguar cars: brakes, wheels and engine filters",
    ],
    "cats": [
        "The jaguar is a big cat that hunts prey in the Amazon rainforest",
        "Jaguar cubs stay with their mother, as in other big cat species",
        "Habitat loss in the rainforest threatens the jaguar, a wild big cat",
        "Of all big cat species, the jaguar has the strongest bite for its prey",
        "Wildlife cameras filmed a jaguar, the big cat of the rainforest, at night",
        "Conservation of the jaguar protects the habitat of this wild predator",
        "A spotted big cat, the jaguar swims rivers in search of prey",
    ],
    "console": [
        "The Atari Jaguar was a video game console with a cartridge slot",
        "Ten games worth playing on the Atari Jaguar console",
        "An emulator that runs Atari Jaguar games on your computer",
        "Collectors pay well for the Atari Jaguar console and its controller",
        "Cheat codes for video games on the Atari Jaguar",
        "Why the Atari Jaguar console lost to rival video games makers",
    ],
    "software": [
        "Apple released Mac OS X Jaguar as an upgrade to its software",
        "Installing Mac OS X Jaguar on an old Apple laptop",
        "Mac OS X Jaguar adds a faster Finder to Apple software",
        "Printer drivers that Apple supports in Mac OS X Jaguar",
        "A security update from Apple for Mac OS X Jaguar",
    ],
}
_PAIRS = [(text, sense) for sense, texts in SENSES.items() for text in texts]
random.Random(0).shuffle(_PAIRS)
JAGUAR, GOLD = map(list, zip(*_PAIRS, strict=True))

UNRELATED = [
    "Knead the dough until it is smooth",
    "Parliament debated the pension reform",
    "A violin has four strings",
    "Glaciers carve deep valleys",
    "The goalkeeper saved a penalty",
    "Compilers translate source code",
    "Her wedding dress was ivory silk",
    "Inflation erodes household savings",
    "Bees pollinate apple orchards",
    "The submarine surfaced at dawn",
    "Dentists recommend flossing daily",
    "Shakespeare wrote many sonnets",
    "Neutron stars spin rapidly",
    "Replace the bicycle chain",
    "Monks meditate in silence",
    "The jury reached a verdict",
    "Chess openings reward study",
    "Toddlers need afternoon naps",
    "Concrete cures slowly in winter",
    "Pharaohs built pyramids",
    "Check your passport before flying",
    "Sulphuric acid corrodes zinc",
    "A triangle has three angles",
    "Espresso tastes bitter",
    "Plumbers unblock drains",
    "Kangaroos carry joeys",
    "Oil paint dries on canvas",
    "Hurricanes weaken over land",
    "Knitting patterns for scarves",
    "Advertisers buy billboard space",
]

FOREIGN = {
    "de": [
        [
            "Der Kredit von der Bank hat hohe Zinsen und eine lange Laufzeit",
            "Die Zinsen für den Kredit sind bei dieser Bank nicht gestiegen",
            "Mit einem Konto bei der Bank ist der Kredit auch ohne Zinsen möglich",
            "Wer ein Konto hat, bekommt von der Bank einen Kredit mit guten Zinsen",
        ],
        [
            "Im Garten steht eine Bank aus Holz unter dem alten Baum",
            "Die Bank aus Holz ist für den Garten und für die Terrasse gebaut",
            "Wir sitzen auf der Bank im Garten, die aus dem Holz der Eiche ist",
            "Das Holz für eine Bank im Garten muss man vor dem Regen schützen",
        ],
    ],
    "tr": [
        [
            "Futbol takımı ligde şampiyon oldu ve taraftarlar sevindi",
            "Taraftarlar futbol maçında takımlarını destekledi",
            "Ligin en iyi futbol takımı bu hafta maçı kazandı",
            "Futbol liginde şampiyonluk maçı için taraftar toplandı",
        ],
        [
            "Fırında tavuk yemeği tarifi ve malzemeleri",
            "Kolay yemek tarifleri için gerekli malzemeler",
            "Sebzeli tavuk tarifi akşam yemeğine çok uygun",
            "Fırında sebze yemeğinin tarifi ve malzeme listesi",
        ],
    ],
    "zh": [
        [
            "股票市场今天大幅上涨",
            "投资者看好股票市场",
            "股票基金带动市场上涨",
            "市场下跌使股票投资者亏损",
        ],
        [
            "足球联赛决赛今晚举行",
            "球队赢得足球联赛冠军",
            "足球教练称赞球队表现",
            "联赛冠军球队庆祝足球胜利",
        ],
    ],
    "ja": [
        [
            "東京の天気は雨の予報です",
            "明日の天気予報は晴れです",
            "天気予報によると雨が降ります",
            "週末の天気は雨という予報です",
        ],
        [
            "野球の試合で投手が活躍した",
            "野球選手が試合に勝った",
            "投手が野球の試合で三振を奪った",
            "高校野球の選手が試合に出た",
        ],
    ],
    "ko": [
        [
            "서울의 날씨는 내일 기온이 낮습니다",
            "날씨가 추워서 기온이 떨어집니다",
            "주말 날씨와 기온을 전합니다",
            "기온은 오르고 날씨도 맑습니다",
        ],
        [
            "축구 경기에서 선수가 골을 넣었습니다",
            "축구를 잘하는 선수들이 경기를 합니다",
            "선수는 축구 경기에 나섭니다",
            "경기가 끝나고 축구 선수를 만났습니다",
        ],
    ],
    "th": [
        ["สูตรอาหารไทยรสเผ็ดอร่อย", "ร้านอาหารอร่อยรสเผ็ด", "อาหารทะเลอร่อยและเผ็ด", "สูตรอาหารเช้าอร่อย"],
        ["ทีมฟุตบอลชนะการแข่งขัน", "การแข่งขันฟุตบอลของทีมชาติ", "นักฟุตบอลทีมนี้แข่งขันเก่ง", "ทีมฟุตบอลแพ้การแข่งขัน"],
    ],
}


def groups(found):
    """The clusters as sets of the caller's strings, by label."""
    return {group.label: set(group.documents) for group in found.clusters}


def placed(found):
    return sorted(i for group in (*found.clusters, found.other) for i in group.indices)


def label_words(found):
    return {word.strip(",").lower() for group in found.clusters for word in group.label.split()}
