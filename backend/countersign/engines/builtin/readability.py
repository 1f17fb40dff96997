"""Tell English, however terse or badly spelled, from other languages and from gibberish."""

import re
from collections.abc import Iterable, Iterator

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]++(?>(?:['’][^\W\d_]++)*)(?!\w)")
_MIN_ENGLISH_SHARE = 0.55
# Many foreign words are also one slip away from an English one, so a near miss is only some evidence.
_TYPO_WORTH = 0.5
_TYPO_LENGTHS = range(4, 20)
# A hyphen leaves these standing alone, and other languages have them as common words.
_PREFIXES = frozenset({"un", "de", "non"})


def words(text: str) -> list[str]:
    return [re.sub("['’]", "", word) for word in _WORD.findall(text)]


class English:
    """Judges by the share of a text that is known words."""

    def __init__(self, lexicon: Iterable[str]) -> None:
        self._lexicon = frozenset(lexicon) - _PREFIXES
        self._near_misses = frozenset(shorter for word in self._lexicon for shorter in _less_one_letter(word))

    def is_language_of(self, text: str) -> bool:
        return self.share_of(text) >= _MIN_ENGLISH_SHARE

    def share_of(self, text: str) -> float:
        # Single letters are words in too many languages, and an unknown word with a capital is probably a name.
        counted = [
            word for word in words(text) if len(word) > 1 and (word.lower() in self._lexicon or not _is_name(word))
        ]
        english = sum(_weight(word) * self._worth(word.lower()) for word in counted)
        return english / sum(map(_weight, counted)) if counted else 0.0

    def _worth(self, word: str) -> float:
        if word in self._lexicon:
            return 1.0
        if not word.isascii() or len(word) not in _TYPO_LENGTHS:
            return 0.0
        is_typo = any(form in self._lexicon or form in self._near_misses for form in (word, *_less_one_letter(word)))
        return _TYPO_WORTH if is_typo else 0.0


def _weight(word: str) -> int:
    """Short words tell languages apart as well as long ones. A longer run may be a whole clause of Chinese."""
    return max(len(word), 8)


def _is_name(word: str) -> bool:
    return word[0].isupper() and not word.isupper()


def _less_one_letter(word: str) -> Iterator[str]:
    return (word[:index] + word[index + 1 :] for index in range(len(word)) if len(word) in _TYPO_LENGTHS)
