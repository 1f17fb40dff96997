import pytest

from countersign.language.detection import is_all_english, is_surely_english, without_lines_of_names
from countersign.resources import DEMO_COMPANY

ENGLISH = "Thank you for writing to us. We looked at your account and at the charge that you asked about"


@pytest.mark.parametrize(
    "foreign",
    [
        "Wir haben Ihre letzte Zahlung erstattet",
        "ya le hemos devuelto el importe",
        "nous avons annulé votre abonnement",
        "het bedrag is teruggestort",
        "мы вернули деньги",
        "已退款49.00美元",
        "We Hebben Het Bedrag Teruggestort",
    ],
)
def test_another_language_is_found_alone_and_among_english(foreign):
    assert not is_all_english(f"{foreign}.")
    assert not is_all_english(f"{ENGLISH}.\n\n{foreign}.\n\n{ENGLISH}.")


def test_a_few_foreign_words_are_found_inside_an_english_clause():
    assert not is_all_english(f"{ENGLISH} and wir haben sie erstattet so there is nothing more for you to do")


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"Hi Jürgen Möller,\n\n{ENGLISH} (ch_2157, 74.00 EUR).\n\nKind regards,\nLumen Maps",
        "Open Settings > Billing. See https://help.lumen.example/rechnungen/zahlung-erstattet. No problem!",
    ],
)
def test_names_links_and_terse_english_are_english(text):
    assert is_all_english(text)


def test_the_demos_articles_are_english():
    assert [path.name for path in (DEMO_COMPANY / "docs").iterdir() if not is_all_english(path.read_text())] == []


@pytest.mark.parametrize("short", ["Erstattet!", "Reembolsado.", "Déjà remboursé.", "Rimborsato!", "Refundert."])
def test_a_foreign_word_or_two_is_not_taken_for_english(short):
    for text in (short, f"Hi Anna,\n\n{short[:-1]}\n\nKind regards,\nLumen Maps", f"{ENGLISH}. {short} {ENGLISH}."):
        assert not is_surely_english(text)


@pytest.mark.parametrize("short", ["Thanks!", "Hi Jürgen!", "No problem.", "Good news!", "Yes.", "1.", "Thank you."])
def test_a_short_english_sentence_does_not_hold_up_a_reply(short):
    assert is_surely_english(f"{short} {ENGLISH}.\n\nKind regards,\nLumen Maps")


@pytest.mark.parametrize(
    ("last_line", "is_english"), [("Zsófia", True), ("Þórdís Jónsdóttir", True), ("Nichts zurückzahlen", False)]
)
def test_a_name_on_a_line_of_its_own_is_in_no_language(last_line, is_english):
    assert is_all_english(without_lines_of_names(f"{ENGLISH}.\n\n{last_line}")) is is_english
