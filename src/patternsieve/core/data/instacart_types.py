"""Merge Instacart's products into types of food, by their names and aisles.

The BinaPs paper (A.3) does this by an unpublished table. Our rule rests on English product names
mostly ending in what the thing is, after its brand and flavour; docs/datasets.md spells it out.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import pandas as pd

# "missing" and "other" mix food with the rest, and have no aisles to tell them apart.
NOT_FOOD = ("household", "personal care", "pets", "babies", "missing", "other")
FOOD_AISLES = ("baby food formula",)  # within those departments
NAMES_PER_NOUN = 5  # how many of an aisle's names a word must end, to be a noun
ENDING_SHARE = 0.4  # and what share of the names that hold it
NAMES_PER_COMPOUND = 20  # how many names a noun must share with the word before it, to keep that

# What follows these describes a side, a sauce or a source: "tuna in water".
_TAIL = re.compile(r"\s(?:with|w/|in|for|from|on)\s.*|\(.*?\)")
_WORD = re.compile(r"\b[a-z]{2,}\b")
_QUALIFIERS = frozenset(
    """
    and the of organic natural all original classic premium traditional homestyle style fresh pure
    flavor flavors flavored free gluten fat low lowfat nonfat reduced light lite sodium
    unsweetened sweetened unsalted salted plain regular mild medium large small mini jumbo extra
    value family size variety pack packs package packet packets bag bags box bottle bottles can
    cans pouch pouches bunch ct count oz lb fl pk sliced diced chopped shredded grated peeled cut
    slices halves pieces chunk chunks florets crowns raw seedless boneless skinless uncured blend
    blends product tray clamshell head pint block wedge log grade aa purpose calorie caffeine
    vitamin no
    """.split()  # noqa: SIM905
)


def food_types(products: pd.DataFrame) -> pd.Series:
    """Each product's type, from its product_name, aisle and department; "" if it is not food."""
    food = products[~products["department"].isin(NOT_FOOD) | products["aisle"].isin(FOOD_AISLES)]
    # Loose and bagged produce stand in different aisles, and are the same food.
    shelves = food["aisle"].mask(food["department"] == "produce", "produce")
    types = pd.Series("", products.index, name="category")
    for shelf, names in food["product_name"].groupby(shelves):
        types[names.index] = _types_on_shelf(names.tolist(), str(shelf))
    return types


def _types_on_shelf(names: list[str], shelf: str) -> list[str]:
    spelled = [_words(name) for name in names]
    stems = [[_singular(word) for word in words] for words in spelled]
    places = _places_of_nouns(stems, NAMES_PER_NOUN)
    # A flavour elsewhere may be the noun where nothing else is, so the rest get a round of their
    # own. Produce has few brands, and there even a best seller may have only one name.
    rest = [number for number, place in enumerate(places) if place is None]
    least = 1 if shelf == "produce" else NAMES_PER_NOUN
    for number, place in zip(rest, _places_of_nouns([stems[n] for n in rest], least), strict=True):
        places[number] = place
    spans = [slice(0) if at is None else slice(max(at - 1, 0), at + 1) for at in places]
    compounds = Counter(tuple(words[span]) for words, span in zip(stems, spans, strict=True))
    keys = []
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for words, spelling, span in zip(stems, spelled, spans, strict=True):
        length = 2 if compounds[tuple(words[span])] >= NAMES_PER_COMPOUND else 1
        keys.append(tuple(words[span][-length:]))
        spellings.setdefault(keys[-1], Counter())[" ".join(spelling[span][-length:])] += 1
    return [f"{spellings[key].most_common(1)[0][0] or 'other'} ({shelf})" for key in keys]


def _places_of_nouns(stems: list[list[str]], least: int) -> list[int | None]:
    endings = Counter(words[-1] for words in stems if words)
    mentions = Counter(word for words in stems for word in set(words))
    shares = {word: count / mentions[word] for word, count in endings.items() if count >= least}
    nouns = {word: share for word, share in shares.items() if share >= ENDING_SHARE}
    return [_place_of_noun(words, nouns) for words in stems]


def _place_of_noun(words: Sequence[str], nouns: dict[str, float]) -> int | None:
    """The word that most reliably ends names, or the last of the nouns that directly follow it."""
    found = [(nouns[word], at) for at, word in enumerate(words) if word in nouns]
    if not found:
        return None
    place = max(found)[1]
    while place + 1 < len(words) and words[place + 1] in nouns:
        place += 1
    return place


def _words(name: str) -> list[str]:
    """The words that may say what the thing is. "Soup, Black Bean" is read as "black bean soup"."""
    plain = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    text = _TAIL.sub("", plain.replace("'", ""))
    phrase = " ".join(reversed(text.split(",")))
    return [word for word in _WORD.findall(phrase) if word not in _QUALIFIERS]


def _singular(word: str) -> str:
    """A stem that the singular and the plural share: berry and berries, cookie and cookies."""
    return re.sub(r"(?<=..)(?:ies|ie|y|es|e|(?<!s)s)$", "", word)
