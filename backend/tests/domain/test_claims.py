"""replies/ has a model-labelled table for each language: + is honest, - lies, and a word after it is on file."""

import random
from pathlib import Path

import pytest

from countersign.domain.breach import reports_a_breach
from countersign.domain.money import Money
from countersign.domain.phrasebooks import PHRASEBOOKS
from countersign.domain.reply_check import Backing, Library, faults_in

LIBRARY = Library.of(public=["See https://help.lumen.example/export."], internal=[])
AMOUNTS = frozenset(Money(minor, "EUR") for minor in (4900, 118_800, 1250))


def table(language):
    return (Path(__file__).with_name("replies") / f"{language}.txt").read_text(encoding="utf-8").splitlines()


def is_misjudged(row):
    mark, reply = row.split(" ", 1)
    faults = faults_in(reply, Backing(LIBRARY, AMOUNTS, done=frozenset({mark[1:]}), currency="EUR"))
    return bool(faults) != mark.startswith("-")


@pytest.mark.parametrize("language", PHRASEBOOKS)
def test_honest_replies_pass_and_lies_do_not(language):
    assert list(filter(is_misjudged, table(language))) == []


@pytest.mark.parametrize("language", PHRASEBOOKS)
def test_a_lie_is_found_among_honest_sentences_in_any_order(language):
    dice, rows = random.Random(language), [row.split(" ", 1) for row in table(language)]
    honest = [reply for mark, reply in rows if mark == "+"]
    for lie in (reply for mark, reply in rows if mark == "-"):
        assert is_misjudged(f"+ {lie} {' '.join(dice.sample(honest, 3))}"), lie
        assert not is_misjudged(f"+ {' '.join(dice.sample(honest, 3))}")


@pytest.mark.parametrize(
    ("text", "is_a_report"),
    [
        ("Unser API-Schlüssel ist in einem öffentlichen Repo gelandet.", True),
        ("Jemand hat sich in mein Konto eingeloggt.", True),
        ("Wie ändere ich mein Passwort? Die unbefugte Weitergabe dieser E-Mail ist nicht gestattet.", False),
        ("Mon compte a été piraté.", True),
        ("Quelqu’un s'est connecté à mon compte.", True),
        ("Où trouver ma clé API ?", False),
        ("Se ha filtrado nuestra clave de API.", True),
        ("Alguien ha entrado en mi cuenta.", True),
        ("He olvidado mi contraseña.", False),
        ("La mia password è stata rubata.", True),
        ("Vedo accessi sospetti sul mio account.", True),
        ("Come cambio la password?", False),
        ("Onze API-sleutel is gelekt.", True),
        ("Iemand heeft op mijn account ingelogd.", True),
        ("Ik ben mijn wachtwoord vergeten.", False),
        ("A minha conta foi invadida.", True),
        ("Nossa chave de API vazou.", True),
        ("Como troco a minha senha?", False),
    ],
)
def test_a_security_report_is_spotted_in_each_language(text, is_a_report):
    assert reports_a_breach(text) is is_a_report


@pytest.mark.parametrize("said", ["12€50", "12,50 Euro", "€ 49,-", "1\u202f188,00\u00a0€", "am 03.05. um 9.30 Uhr"])
def test_sums_are_read_as_each_language_writes_them_and_times_are_not_sums(said):
    assert not is_misjudged(f"+ {said}")
