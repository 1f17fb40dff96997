import pytest

from countersign.language.withdrawing_in_translation import declines, may_concern, may_take_back


@pytest.mark.parametrize(
    ("refusal", "request_"),
    [
        ("Doppelt abgebucht, aber bitte nicht erstatten.", "Das war nicht richtig, bitte erstatten Sie es."),
        ("Je ne veux pas de remboursement.", "Je ne l'utilise pas, merci de me rembourser."),
        ("No quiero un reembolso.", "No lo uso, quiero un reembolso."),
        ("Non voglio il rimborso.", "Non lo uso, vorrei il rimborso."),
        ("Ik wil geen terugbetaling.", "Ik gebruik het niet, graag een terugbetaling."),
        ("Não quero o reembolso.", "Não uso, quero o reembolso no cartão."),
    ],
)
def test_a_refusal_is_told_from_a_request_and_bears_only_on_its_topic(refusal, request_):
    assert declines(refusal, "refund")
    assert not declines(refusal, "status")
    assert not declines(request_, "refund")
    assert may_concern(request_, "refund")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bitte machen Sie das rückgängig.", True),
        ("Finalement je reste, merci.", True),
        ("He cambiado de opinión.", True),
        ("Lasciate stare, grazie.", True),
        ("Laat maar zitten.", True),
        ("Podem desconsiderar o pedido.", True),
        ("Gdzie znajdę ustawienia powiadomień w aplikacji?", True),
        ("Wie exportiere ich meine Karten?", False),
        ("How do I export my maps?", False),
    ],
)
def test_second_thoughts_are_heard_and_an_unknown_language_is_in_doubt(text, expected):
    assert may_take_back(text) is expected
