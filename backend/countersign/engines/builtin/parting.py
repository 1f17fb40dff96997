"""Parts a message into its requests, each with the sentences that it rests on."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from countersign.engines.builtin.asking import asks
from countersign.engines.builtin.classifier import Classifier, Sentence, Verdict
from countersign.engines.builtin.labels import CHANGES, DEEDS, OTHER_WORK, Label, Mark
from countersign.language.follow_ups import refers_back

# From this chance of two deeds, the message is read clause by clause.
_MIN_CHANCE_OF_SEVERAL = 0.05
_MIN_CHANCE_OF_A_CLAUSE = 0.6
# A clause gives a deed only if the whole message, or the clause's own form, bears it out.
_MIN_SUPPORT_OF_THE_WHOLE = 0.15
_MIN_CHANCE_UNSUPPORTED = 0.9
# A sentence that asks is about something else when the main request gets less than this from it.
_MAX_CHANCE_WHEN_APART = 0.1
_MIN_CHANCE_OF_NOTHING = 0.8
_MOST_WORDS_OF_A_FORMULA = 6
_MAX_CHANCE_WHEN_URGING = 0.3
_MAX_CLAUSES = 16
# The network was trained on tickets of up to this many sentences. Among more, it can overlook a request.
_USUAL_SENTENCES = 12
_SENTENCES_IN_A_RUN = 4
_MIN_CHANCE_IN_A_RUN = 0.7

# Wordings of one request often fall under several labels of one of these.
_FAMILIES: tuple[frozenset[Label], ...] = (
    CHANGES,
    OTHER_WORK,
    frozenset({"duplicate", "refund", "refund_status", "outage_credit", "goodwill_credit"}),
    frozenset({"suspend", "cancel"}),
    frozenset({"reactivate", "keep_subscription"}),
    frozenset({"question", "fault"}),
    frozenset({"charge_query", "invoice_lines", "invoice_difference"}),
)
# To tell of one of these is not to ask for it, as it is with a duplicate or a breach.
_ASKED_OUTRIGHT: frozenset[Label] = CHANGES | {
    "refund",
    "goodwill_credit",
    "outage_credit",
    "trial_extension",
    "suspend",
    "reactivate",
    "cancel",
    "keep_subscription",
}
_NOTHING: frozenset[Label] = frozenset({"chatter", "vague"})
_NAMED_DEEDS: frozenset[Label] = frozenset(DEEDS) - {"manual"}
# These may stand in one clause and govern all the others.
_SPREADING: tuple[Mark, ...] = ("if", "dated")

_OF_THE_WRITER = re.compile(r"(?:i|we)\b", re.IGNORECASE)
_FORBIDS = re.compile(r"(?:please )?(?:do not|don['’]?t) \w+ anything(?: \w+){0,2}\W*", re.IGNORECASE)
_HOW_DO_I = re.compile(r"(?:how|where) (?:do|can|would|should) (?:i|we) \w+ (?:it|this|that)\b", re.IGNORECASE)
_LISTS = re.compile(r"\b(?:also|separately|secondly|(?:two|three|few) things)\b", re.IGNORECASE)
_CONJUNCTION = re.compile(r",? (?:and (?:then |also )?|plus |as well as )|[,;] (?:then |also )?", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    sentences: Sequence[Sentence]
    verdict: Verdict

    @property
    def words(self) -> str:
        return "\n".join(each.text for each in self.sentences)

    @cached_property
    def asking(self) -> Sequence[Sentence]:
        """The sentences that have the form of a request or a question, or all if none has."""
        return [each for each in self.sentences if asks(each.text)] or self.sentences


# The requests in the message's order, and the words that ask for something more which is not clear.
Parted = tuple[list[Part], list[str]]


def family_of(label: Label) -> frozenset[Label]:
    return next((family for family in _FAMILIES if label in family), frozenset({label}))


def parts_of(
    whole: Part, classifier: Classifier, plans: Mapping[str, str], is_own_action: Callable[[Part], bool]
) -> Parted:
    verdict = whole.verdict
    first, second = sorted(DEEDS, key=verdict.among.__getitem__, reverse=True)[:2]
    may_be_several = verdict.several >= _MIN_CHANCE_OF_SEVERAL and not {first, second} <= CHANGES
    if may_be_several and (parted := _by_clause(whole, classifier, plans)):
        return parted
    return _beside_the_main(whole, classifier, is_own_action) if len(whole.sentences) > 1 else ([whole], [])


def may_overlook_a_deed(whole: Part, classifier: Classifier) -> bool:
    if len(whole.sentences) <= _USUAL_SENTENCES:
        return False
    starts = range(len(whole.sentences) - _SENTENCES_IN_A_RUN + 1)
    runs = (classifier.weigh(whole.sentences[start : start + _SENTENCES_IN_A_RUN]) for start in starts)
    return any(
        run.best in DEEDS and run.best != whole.verdict.best and run.among[run.best] > _MIN_CHANCE_IN_A_RUN
        for run in runs
    )


def _beside_the_main(whole: Part, classifier: Classifier, is_own_action: Callable[[Part], bool]) -> Parted:
    """One request that the whole message reads as, and each sentence that asks for something else."""
    label = whole.verdict.best
    main = family_of(label)
    alone = {each: classifier.weigh([each]) for each in whole.asking}
    # The sentence that holds the request shows its condition or its date more sharply than the whole does.
    holding = [each for each in alone if _chance(alone[each], main) >= _MIN_CHANCE_OF_A_CLAUSE]
    governing = [whole.verdict, *(alone[each] for each in holding)]
    subjects = _asked_how_to_do(whole) if label == "question" else set()
    apart = [
        each
        for each, verdict in alone.items()
        if asks(each.text)
        and each not in subjects
        and (
            _stands_apart(each, verdict, whole.verdict)
            or (label not in OTHER_WORK and is_own_action(Part([each], verdict)))
        )
    ]
    rest = [each for each in whole.sentences if each not in apart]
    if not (apart and rest) or (remaining := classifier.weigh(rest)).best not in main:
        return [Part(whole.sentences, _governed(whole.verdict, *governing))], []

    parts, unexplained = [], []
    if label in _ASKED_OUTRIGHT and not any(asks(each.text) for each in rest):
        # As in "A guest wants her money back. How do I do that?" Nothing asks us for the deed.
        unexplained += [" ".join(each.text for each in rest)]
    else:
        parts.append(Part(rest, _governed(remaining, *governing)))
    # A deed beside another request may be that one in other words, unless the writer says that they are two.
    is_listed = bool(_LISTS.search(whole.words))
    others: dict[frozenset[Label], list[Sentence]] = {}
    for sentence in apart:
        family = family_of(alone[sentence].best)
        # Whatever the network has never met reads somewhat like other work, so that takes more certainty.
        least = _MIN_CHANCE_UNSUPPORTED if family == OTHER_WORK else _MIN_CHANCE_OF_A_CLAUSE
        is_clear = _chance(alone[sentence], family) >= least
        is_a_deed_too = is_listed and _chance(alone[sentence], family) >= _MIN_CHANCE_UNSUPPORTED
        if (
            is_a_deed_too
            or (is_clear and family.isdisjoint(_ASKED_OUTRIGHT))
            or is_own_action(Part([sentence], alone[sentence]))
        ):
            others.setdefault(family, []).append(sentence)
        else:
            unexplained.append(sentence.text)
    parts += [Part(sentences, classifier.weigh(sentences)) for sentences in others.values()]
    in_order = sorted(parts, key=lambda part: whole.sentences.index(part.asking[0]))
    return in_order or [Part(whole.sentences, classifier.weigh(apart[:1]))], unexplained


def _asked_how_to_do(whole: Part) -> set[Sentence]:
    """In "I want to give her the deposit back. How do I do that?", the first sentence asks nothing of us."""
    return {said for said, then in pairwise(whole.sentences) if _HOW_DO_I.match(then.text)}


def _stands_apart(sentence: Sentence, verdict: Verdict, whole: Verdict) -> bool:
    main = whole.best
    if _chance(verdict, family_of(main)) >= _MAX_CHANCE_WHEN_APART or _says_nothing(sentence, verdict):
        return False
    if main not in DEEDS and _FORBIDS.fullmatch(sentence.text):
        return False  # Beside a question, nothing is going to be done in any case.
    chance, support = (_chance(each, family_of(verdict.best)) for each in (verdict, whole))
    leans_on_the_rest = main in DEEDS and verdict.best in DEEDS and refers_back(sentence.text)
    if leans_on_the_rest and support < _MIN_SUPPORT_OF_THE_WHOLE and chance < _MIN_CHANCE_UNSUPPORTED:
        return False  # Alone, "Please apply it to the account" could be about anything.
    is_clear = chance >= _MIN_CHANCE_OF_A_CLAUSE
    if main == "chatter":
        # An automatic reply or an advertisement gives orders too.
        return is_clear and verdict.best != "manual" and (verdict.best in DEEDS or "?" in sentence.text)
    # A question that is put again in other words often reads as nothing in particular.
    return is_clear or main not in ("question", "fault") or verdict.best in DEEDS


def _by_clause(whole: Part, classifier: Classifier, plans: Mapping[str, str]) -> Parted | None:
    """None if the clauses show no second request."""
    pieces = {
        each: [piece for piece in _CONJUNCTION.split(each.text) if " " in piece] or [each.text]
        for each in whole.sentences
    }
    if sum(map(len, pieces.values())) > _MAX_CLAUSES:
        return None
    clauses = {
        clause: sentence
        for sentence, texts in pieces.items()
        for clause in (classifier.sentences(texts, plans) if len(texts) > 1 else [sentence])
    }
    owners: dict[Sentence, frozenset[Label]] = {}
    unexplained = []
    for clause, sentence in clauses.items():
        verdict = classifier.weigh([clause])
        family = family_of(verdict.best)
        chance = _chance(verdict, family)
        if verdict.best in DEEDS:
            is_supported = _chance(whole.verdict, family) >= _MIN_SUPPORT_OF_THE_WHOLE
            is_asked = asks(clause.text) or (asks(sentence.text) and not _OF_THE_WRITER.match(clause.text))
            if is_asked:
                is_request = is_supported or chance >= _MIN_CHANCE_UNSUPPORTED
            else:
                is_request = is_supported and verdict.best not in _ASKED_OUTRIGHT
        else:
            is_request = asks(clause.text) and verdict.best not in _NOTHING
        if is_request and chance >= _MIN_CHANCE_OF_A_CLAUSE:
            owners[clause] = family
        elif asks(clause.text) and not _says_nothing(clause, verdict):
            unexplained.append(clause.text)

    families = list(dict.fromkeys(owners.values()))
    if all(family.isdisjoint(DEEDS) for family in families):
        return None
    if len(families) == 1:
        # The second deed that the whole hints at may be in the clause that is not clear.
        return ([whole], unexplained) if unexplained else None
    parts = []
    for family in families:
        # What belongs to no request may qualify any of them.
        own = [each for each in clauses if owners.get(each, family) == family and each.text not in unexplained]
        verdict = classifier.weigh(own)
        if verdict.best not in family:
            # Among the rest, its clause reads as part of another request.
            verdict = classifier.weigh(own := [each for each in own if each in owners])
        parts.append(Part(own, _governed(verdict, whole.verdict)))
    return parts, unexplained


def _says_nothing(sentence: Sentence, verdict: Verdict) -> bool:
    """As "Can you help?" does. A longer sentence has more room for a request that the network has never met."""
    is_short = len(sentence.text.split()) <= _MOST_WORDS_OF_A_FORMULA
    # "Can you confirm that?" only urges what was asked. "Please delete it" names a deed.
    only_urges = refers_back(sentence.text) and _chance(verdict, _NAMED_DEEDS) < _MAX_CHANCE_WHEN_URGING
    return _chance(verdict, _NOTHING) >= _MIN_CHANCE_OF_NOTHING or (
        is_short and (verdict.best in _NOTHING or only_urges)
    )


def _governed(verdict: Verdict, *others: Verdict) -> Verdict:
    spread = {mark: max(each.marks[mark] for each in (verdict, *others)) for mark in _SPREADING}
    return replace(verdict, marks={**verdict.marks, **spread})


def _chance(verdict: Verdict, labels: Collection[Label]) -> float:
    return min(1, sum(verdict.among[label] for label in labels))
