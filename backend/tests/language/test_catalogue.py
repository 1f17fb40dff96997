import re
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from string import Formatter

import pytest

import countersign
from countersign.channels.mail.client.subjects import added_to
from countersign.domain.actions import Refund
from countersign.domain.money import Money
from countersign.language.catalogue import FILES, Catalogue, catalogue_for
from countersign.language.replies import done
from tests.builders import NOW, usd

ENGLISH = catalogue_for("en")


def blanks(catalogue):
    return {
        key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in catalogue.sentences.items()
    }


@pytest.mark.parametrize("language", FILES)
def test_every_language_has_every_sentence_with_the_same_blanks(language):
    assert blanks(catalogue_for(language)) == blanks(ENGLISH)
    assert all(text.strip() for text in catalogue_for(language).sentences.values())


def test_every_key_that_the_code_names_is_in_the_catalogue():
    tables = "|".join({key.partition(".")[0] for key in ENGLISH.sentences} - {"charge", "refund", "account", "mail"})
    code = "".join(file.read_text() for file in Path(countersign.__file__).parent.rglob("*.py"))
    named = set(re.findall(rf"""["']((?:{tables})\.[a-z_]+)["']""", code))
    assert len(named) > 15
    assert named <= ENGLISH.sentences.keys()


def test_a_language_with_no_catalogue_gets_the_default():
    assert catalogue_for("../xx") is catalogue_for("xx") is ENGLISH


def test_dates_and_money_are_written_as_the_language_writes_them():
    german = Catalogue("de", {**ENGLISH.sentences, "formats.date": "d. MMMM y", "test": "{on}: {sum}"})
    late = datetime(2030, 3, 1, 0, 30, tzinfo=timezone(timedelta(hours=2)))
    assert german.say("test", on=late, sum=Money(12345, "KWD")) == "28. Februar 2030: 12,345 KWD"


@pytest.mark.parametrize(
    ("language", "start"),
    [
        ("de", "Am 20. Juni 2030 haben wir 40,50 USD"),
        ("fr", "Le 20 juin 2030, nous avons remboursé 40,50 USD"),
        ("es", "El 20 de junio de 2030 reembolsamos 40,50 USD"),
        ("it", "In data 20 giugno 2030 abbiamo rimborsato 40,50 USD"),
        ("nl", "Op 20 juni 2030 hebben we 40,50 USD"),
        ("pt", "Em 20 de junho de 2030, reembolsamos 40,50 USD"),
    ],
)
def test_what_was_done_is_told_in_each_language(language, start):
    words = catalogue_for(language)
    assert done(Refund("a", amount=usd("40.50")), NOW, words).startswith(start)
    assert "0,5" in words.say("refusal.outage_too_short", hours=Decimal("0.5"))


def test_a_customers_braces_stay_text():
    assert ENGLISH.say("answer.article", title="{text}", text="{0.__class__}").endswith("“{text}”:\n\n{0.__class__}")


def test_a_pending_refund_is_not_called_paid():
    said = done(Refund("a", amount=usd("40.00")), NOW, ENGLISH, pending=True)
    assert said.startswith("On 20 June 2030 we started a refund of 40.00 USD")


@pytest.mark.parametrize("language", FILES)
def test_our_own_subject_is_not_taken_for_the_customers_words_when_they_answer(language):
    words = catalogue_for(language)
    assert added_to(f"Re: {words.say('mail.subject', number=12)}", []) == ""
    assert added_to(f"Re: {words.say('mail.no_subject')}", []) == ""
