import pytest

from countersign.domain.phrasebooks import PHRASEBOOKS
from countersign.language.catalogue import catalogue_for
from countersign.language.detection import (
    is_all_english,
    is_surely_in,
    language_of,
    language_of_conversation,
    without_lines_of_names,
)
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
        assert not is_surely_in(text, ["en"])


@pytest.mark.parametrize("short", ["Thanks!", "Hi Jürgen!", "No problem.", "Good news!", "Yes.", "1.", "Thank you."])
def test_a_short_english_sentence_does_not_hold_up_a_reply(short):
    assert is_surely_in(f"{short} {ENGLISH}.\n\nKind regards,\nLumen Maps", PHRASEBOOKS)


@pytest.mark.parametrize(
    ("last_line", "is_english"), [("Zsófia", True), ("Þórdís Jónsdóttir", True), ("Nichts zurückzahlen", False)]
)
def test_a_name_on_a_line_of_its_own_is_in_no_language(last_line, is_english):
    assert is_all_english(without_lines_of_names(f"{ENGLISH}.\n\n{last_line}")) is is_english


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("de", "Bitte kündigen Sie mein Abo."),
        ("de", "Wann wird mein Abo verlängert?"),
        ("de", "Rechnung doppelt abgebucht"),
        ("de", "Hallo,\nwo finde ich die Rechnung?\n\nBest regards\nJo Beck\nThis is the place for all your maps"),
        ("de", 'Beim Export kommt immer "The file that you asked for could not be found". Was tun?'),
        ("fr", "Où est ma facture ?"),
        ("fr", "Bonjour, merci de résilier mon abonnement."),
        ("fr", "Je veux un remboursement\n\nOn 3 May, Lumen wrote:\n> Thank you for writing to us about your plan."),
        ("es", "Quiero cancelar mi cuenta"),
        ("es", "Me han cobrado dos veces este mes."),
        ("es", "¿Cuándo se renueva mi plan?"),
        ("it", "Vorrei disdire l'abbonamento"),
        ("it", "Dove trovo la fattura di marzo?"),
        ("nl", "Ik wil mijn abonnement opzeggen."),
        ("nl", "Waar is de factuur van maart?"),
        ("pt", "Quero cancelar a minha conta"),
        ("pt", "Fui cobrado duas vezes este mês."),
        ("pt", "Como faço para exportar meus dados?"),
        ("pl", "Proszę o zwrot pieniędzy za ostatnią fakturę."),
        ("sv", "Jag vill säga upp mitt abonnemang från nästa månad."),
        ("ja", "返金をお願いします。"),
        ("ru", "Пожалуйста, верните мне деньги за последний месяц."),
        ("en", ""),
        ("en", "refund pls"),
        ("en", "Cancel"),
        ("en", "invoice INV-2031 duplicate"),
        ("en", "Hola! Where do I download invoices? Gracias, José Muñoz"),
        ("en", "Charged twice, need a refund.\n\nMit freundlichen Grüßen\nJörg Weiß\nSitz der Gesellschaft ist Köln"),
        ("en", "Export fails: „Die Datei konnte nicht geöffnet werden, bitte später erneut versuchen“"),
        ("en", "Cancel my plan.\n\nAm 3. Mai schrieb Lumen:\n> Vielen Dank für Ihre Nachricht, wir melden uns."),
    ],
)
def test_a_ticket_is_in_the_language_of_the_writers_own_words(language, message):
    assert language_of(message) == language


@pytest.mark.parametrize(
    ("follow_up", "language"),
    [
        ("ok thanks", "de"),
        ("Any news on this?", "de"),
        ("C-1002", "de"),
        ("Sorry, could you write to me in English please?", "en"),
    ],
)
def test_only_a_follow_up_that_plainly_has_another_language_changes_the_conversations(follow_up, language):
    assert language_of_conversation(["Bitte kündigen Sie mein Abo zum Monatsende.", follow_up]) == language


@pytest.mark.parametrize("language", PHRASEBOOKS)
def test_a_reply_in_a_checked_language_is_known_to_be(language):
    assert is_surely_in(catalogue_for(language).say("reply.which_account"), PHRASEBOOKS)


@pytest.mark.parametrize(
    "reply",
    [
        "Vi har refunderet beløbet.",
        "Ja li hem retornat l'import a la seva targeta.",
        "Xa lle devolvemos o importe á súa tarxeta.",
        "Ons het die bedrag aan jou terugbetaal.",
        f"{ENGLISH}. Refundert.",
    ],
)
def test_a_close_neighbour_is_not_taken_for_a_checked_language(reply):
    assert not is_surely_in(reply, PHRASEBOOKS)
