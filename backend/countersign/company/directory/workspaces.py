"""Which of one person's several accounts a ticket names, by the name of its workspace or company."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from countersign.company.directory.mentions import Mentions

# One word of a name is an ordinary word as often as not, unless one of these follows it.
_KINDS_OF_ACCOUNT = frozenset("account workspace subscription plan branch site location team one".split())


def named_among(companies: Mapping[str, Sequence[str]], mentions: Mentions) -> frozenset[str]:
    """`companies` has the words of each account's name. People leave out those that the names share."""
    holders = Counter(word for name in companies.values() for word in set(name))
    clauses = [[word for word in clause if word not in ("the", "and")] for clause in mentions.clauses]
    named = {
        customer_id: name
        for customer_id, name in companies.items()
        if name and any(_names(clause, list(name), [word for word in name if holders[word] == 1]) for clause in clauses)
    }
    # "Acme Labs" does not also name "Acme".
    return frozenset(
        customer_id
        for customer_id, name in named.items()
        if not any(len(other) > len(name) and _holds(list(other), list(name)) for other in named.values())
    )


def _names(clause: list[str], name: list[str], its_own: list[str]) -> bool:
    if _holds(clause, name) or (len(its_own) > 1 and _holds(clause, its_own)):
        return True
    return any(word in its_own and after in _KINDS_OF_ACCOUNT for word, after in pairwise(clause))


def _holds(words: list[str], run: list[str]) -> bool:
    return any(words[start : start + len(run)] == run for start in range(len(words)))
