import pytest

from countersign.domain.policy import Voice
from countersign.language.voice import in_voice

VOICE = Voice.model_validate(
    {"greeting": "Dear {first_name},", "signature": "Yours,\nLumen", "de": {"greeting": "Hallo {first_name},"}}
)


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("Sorry.", "Dear Ana,\n\nSorry.\n\nYours,\nLumen"),
        ("Morning Dr. Ruiz,\nSorry.", "Morning Dr. Ruiz,\nSorry.\n\nYours,\nLumen"),
        ("Sorry.\r\nYours,\r\nLumen\r\n\r\nIt is done.", "Dear Ana,\n\nSorry.\n\nIt is done.\n\nYours,\nLumen"),
        ("The map is Yours, Lumen says.", "Dear Ana,\n\nThe map is Yours, Lumen says.\n\nYours,\nLumen"),
    ],
)
def test_the_greeting_is_first_and_the_signature_last_once_each(text, letter):
    assert in_voice(text, VOICE, "en", "Ana") == letter
    assert in_voice(letter, VOICE, "en", "Ana") == letter


def test_a_language_has_its_own_words_where_the_policy_gives_them():
    assert in_voice("Danke.", VOICE, "de", "Ana") == "Hallo Ana,\n\nDanke.\n\nFreundliche Grüße\nLumen"


@pytest.mark.parametrize(
    ("language", "name", "letter"),
    [
        ("fr", "Ana", "Bonjour Ana,\n\n…\n\nCordialement,\nLumen"),
        ("es", "", "Hola:\n\n…\n\nUn cordial saludo,\nLumen"),
        ("pl", "Ana", "Dear Ana,\n\n…\n\nYours,\nLumen"),
    ],
)
def test_where_the_policy_gives_none_the_greeting_is_in_the_language_of_the_catalogue(language, name, letter):
    assert in_voice("…", VOICE, language, name) == letter
    assert in_voice(letter, VOICE, language, name) == letter


def test_a_signature_that_is_only_a_name_stays_and_no_greeting_is_made_up():
    assert in_voice("Merci.", Voice(signature="Lumen, Inc."), "fr", "Ana") == "Merci.\n\nLumen, Inc."


def test_with_no_name_the_greeting_has_no_gap():
    assert in_voice("Sorry.", VOICE, "en", "").startswith("Hello,\n\nSorry.")


def test_a_company_with_no_voice_has_its_replies_left_alone():
    assert in_voice(" Sorry.\n", Voice(guidance="Be brief."), "en", "Ana") == " Sorry.\n"
