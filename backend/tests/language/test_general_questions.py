import pytest

from countersign.language.general_questions import is_a_general_question


@pytest.mark.parametrize(
    ("language", "general", "others"),
    [
        (
            "de",
            "Wie kann ich meine Karte drucken?",
            ["Wann wird mein Abo verlängert?", "Können Sie die Ebene löschen?", "Bekomme ich mein Geld zurück?"],
        ),
        ("fr", "Comment imprimer une carte ?", ["Pouvez-vous m'appeler ?", "Quand se termine notre essai ?"]),
        ("es", "¿Hay una aplicación móvil?", ["¿Dónde está mi factura?", "¿Cuántos usuarios tenemos?"]),
        ("it", "Come si stampa una mappa?", ["Potete chiamarmi?", "Quando scade il mio piano?"]),
        ("nl", "Is er een app voor Android?", ["Kunt u mij bellen?", "Hoe kan ik opzeggen?"]),
        ("pt", "Como imprimo um mapa?", ["Quem é o dono da nossa conta?", "O mapa não abre."]),
    ],
)
def test_a_request_or_a_question_about_the_account_is_not_general(language, general, others):
    assert [text for text in (general, *others) if is_a_general_question(text, language)] == [general]


def test_nothing_is_known_of_a_language_with_no_phrasebook():
    assert not is_a_general_question("Czy mogę dostać zwrot pieniędzy?", "pl")
