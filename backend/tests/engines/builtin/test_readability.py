import pytest

from countersign.engines.builtin.classifier import WEIGHTS_FILE
from countersign.engines.builtin.network import Weights
from countersign.engines.builtin.readability import English


@pytest.fixture(scope="module")
def english():
    return English(Weights.load(WEIGHTS_FILE).lexicon)


@pytest.mark.parametrize(
    "text",
    [
        "refund pls",
        "cant login",
        "i was chargd twise plz fix",
        "WHERE IS MY MONEY",
        "Jürgen Müller-Lüdenscheidt wants a refund",
        "this is małgorzata wiśniewska, please pause my account",
        "Please upgrade 田中太郎 to the next plan",
        "kubernetes ingress returns 502 on the webhook endpoint",
    ],
)
def test_terse_or_badly_spelled_english_is_readable(english, text):
    assert english.is_language_of(text)


@pytest.mark.parametrize(
    "text",
    [
        "Me han cobrado dos veces este mes, quiero un reembolso.",
        "Quiero cancelar mi plan",
        "Bitte kündigen Sie mein Abonnement zum Monatsende.",
        "Mein Account ist gesperrt",
        "Ich möchte ein Upgrade auf Premium",
        "Je souhaite suspendre mon compte pendant deux mois.",
        "Vorrei un rimborso per il mio account.",
        "Fui cobrado duas vezes, podem verificar?",
        "Ik wil mijn account opzeggen, het is te duur.",
        "Jag vill ha pengarna tillbaka",
        "Proszę o zwrot pieniędzy",
        "Saya mau refund karena salah bayar",
        "mera paisa do baar kat gaya refund karo",
        "Верните деньги за подписку",
        "二重に請求されました。APIも使えません。",
        "أريد استرداد أموالي",
        "asdkjh qwpoe zxcmn lkjasd",
        "?!? 12345",
        "",
    ],
)
def test_another_language_or_gibberish_is_not(english, text):
    assert not english.is_language_of(text)
