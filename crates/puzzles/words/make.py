"""Makes the word lists beside this file from unpacked packages. README.md has the steps."""

import json
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path

HERE = Path(__file__).parent
BLOCK_WORDS = 128
# Keep words of 3 to 16 letters: shorter words never score in Boggle, and a board has 16 cells.
WORD = re.compile("[a-zàâäáçéèêëíîïñóôöúùûüÿœæ]{3,16}")
CLASSROOM_LENGTHS = range(4, 11)
ENGLISH_ENDINGS = ("s", "es", "ed", "ing", "er", "ers", "est", "ly", "ier", "iest", "ies", "ied")


@dataclass
class WordFamily:
    """A headword with its inflections."""

    head: str
    forms: set[str]
    suits_classroom: bool


def fold(word: str) -> str:
    """Returns the word in lower case without accents, which is the sort key of the word lists."""
    plain = (c if c == "ñ" else unicodedata.normalize("NFD", c)[0] for c in word.lower())
    return "".join(plain).replace("œ", "oe").replace("æ", "ae")


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def french(packages: Path) -> Iterator[WordFamily]:
    """Yields each French headword with the forms that Hunspell's suffix rules make from it.

    Prefix rules are ignored, because they only make elisions and multiples of units.
    """
    folder = packages / "dictionary-fr/package"
    rules: dict[str, list[tuple[str, str, re.Pattern[str]]]] = defaultdict(list)
    for fields in map(str.split, lines(folder / "index.aff")):
        if len(fields) >= 5 and fields[0] == "SFX":
            ending, _, further_flags = fields[3].partition("/")
            if "()" not in further_flags:
                rule = (fields[2].strip("0"), ending.strip("0"), re.compile(fields[4] + "$"))
                rules[fields[1]].append(rule)
    for entry in lines(folder / "index.dic")[1:]:
        head, _, flag_text = entry.partition("/")
        flags = set(re.findall("..", flag_text))
        # Skip forbidden spellings, and unit symbols such as `kcal`.
        if flags & {"{}", "||", "U."}:
            continue
        forms = set() if "()" in flags else {head}
        if "Um" in flags:
            flags.add("S.")
        for flag in flags:
            for cut, ending, condition in rules[flag]:
                if head.endswith(cut) and condition.search(head):
                    forms.add(head.removesuffix(cut) + ending)
        # A word with no inflections is often an abbreviation or part of a set phrase, so it is
        # not used in classroom puzzles.
        yield WordFamily(head, forms, len(forms) > 1 and "--" not in flags)


def spanish(packages: Path) -> Iterator[WordFamily]:
    for word in lines(packages / "usr/share/dict/spanish"):
        yield WordFamily(word, {word}, suits_classroom=True)


def english(packages: Path) -> Iterator[WordFamily]:
    words = set(lines(packages / "usr/share/dict/american-english"))
    common = set(lines(packages / "usr/share/dict/american-english-small"))
    inflections = {}
    for word in filter(WORD.fullmatch, words):
        stems = {word, word + word[-1], word.removesuffix("e"), word.removesuffix("y")}
        made = {stem + ending for stem in stems for ending in ENGLISH_ENDINGS}
        inflections[word] = (made & words) - {word}
    inflected = set().union(*inflections.values())
    for word, forms in inflections.items():
        yield WordFamily(word, forms | {word}, word in common and word not in inflected)


def offensive(packages: Path, code: str) -> re.Pattern[str]:
    published = (packages / f"naughty-words/package/{code}.json").read_text(encoding="utf-8")
    patterns = [re.escape(fold(word)) for word in json.loads(published)]
    for line in lines(HERE / "offensive.txt"):
        if line.startswith(f"{code} "):
            patterns += [pattern.replace("*", ".*") for pattern in line.split()[1:]]
    return re.compile("|".join(patterns))


def marked(families: list[WordFamily], unfit: re.Pattern[str]) -> dict[str, str]:
    """Maps each word to its mark: `!` if offensive, `*` if it suits a classroom, or else empty.

    All the forms of an offensive headword are offensive.
    """
    hidden = {fold(form) for f in families if unfit.fullmatch(fold(f.head)) for form in f.forms}
    drawn = {f.head for f in families if f.suits_classroom and len(f.head) in CLASSROOM_LENGTHS}
    marks = {}
    for word in filter(WORD.fullmatch, {form for family in families for form in family.forms}):
        folded = fold(word)
        if folded in hidden or unfit.fullmatch(folded):
            marks[word] = "!"
        elif re.search("[aeiouy]", folded):
            marks[word] = "*" if word in drawn else ""
    return marks


def front_coded(marks: dict[str, str]) -> str:
    words = sorted(marks, key=lambda word: (fold(word), word))
    blocks = []
    for start in range(0, len(words), BLOCK_WORDS):
        block = words[start : start + BLOCK_WORDS]
        text = ""
        for previous, word in zip(["", *block], block):
            shared = commonprefix([previous, word])
            text += f"{chr(ord('A') + len(shared.encode()))}{word[len(shared) :]}{marks[word]}\n"
        blocks.append(text)
    return "\n".join(blocks)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: make.py FOLDER, where FOLDER contains the unpacked packages")
    packages = Path(sys.argv[1])
    for code, read in (("fr", french), ("es", spanish), ("en", english)):
        marks = marked(list(read(packages)), offensive(packages, code))
        (HERE / f"{read.__name__}.txt").write_bytes(front_coded(marks).encode())
        kinds = list(marks.values())
        print(f"{code}: {len(kinds)} words, {kinds.count('*')} *, {kinds.count('!')} !")


if __name__ == "__main__":
    main()
