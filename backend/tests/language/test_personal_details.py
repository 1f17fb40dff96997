import random
import string

import pytest

from countersign.language.personal_details import names_in, without_personal_details

STEPS = (
    "Open Settings, then Layers.\n\n1. Choose **Add**.\n2. A file can be 250 MB, or 1,000,000 rows, until 2027-03-01."
)


@pytest.mark.parametrize(
    "letter",
    [
        "{}",
        "Hi Ilse,\n\n{}\n\nBest regards,\nSam\nSupport, Lumen\n+44 20 7946 0000",
        "Dear Dr. Okafor,\r\n\r\n{}\r\n\r\nThanks, Sam",
        "Hello Ilse! {}\n\n– Sam",
        "Hallo Frau Brandt,\n\n{}\n\nViele Grüße\nSam",
        "Hi,\n{}\n--\nSam Reyes",
        "{}\n\nBest,\nSam\n\nOn Mon, 2 Nov 2026, Ilse <ilse@x.example> wrote:\n> I was ill.\n> Is there an app?",
    ],
)
def test_the_greeting_and_signature_go_and_the_explanation_stays_whole(letter):
    assert without_personal_details(letter.format(STEPS)) == STEPS


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Good question, Mark. You can mark a layer.", "Good question. You can mark a layer."),
        ("Thanks. Mark, the limit is 5.", "Thanks. The limit is 5."),
        ("I told Mr Søren O'Neill and MARK.", "I told [removed] and [removed]."),
        ("It is on for Blue Fjord (K-7).", "It is on for [removed] ([removed])."),
        ("I wrote to mark.x@fjord.example.", "I wrote to [removed]."),
        ("Write to help@lumen.example.", "Write to help@lumen.example."),
        ("See https://lumen.example/help/layers.", "See https://lumen.example/help/layers."),
        ("See https://lumen.example/i/8f3a?t=x and https://mark.lumen.example", "See [removed] and [removed]"),
        ("We rang +1 (415) 555-0134 about INV-20931.", "We rang [removed] about [removed]."),
        ("It went to 12 Harbour Road, Leeds, LS1 4AB today.", "It went to [removed] today."),
        ("The card ending in 4242 of cus_Nf83kdUa91.", "The card ending in [removed] of [removed]."),
        ("Lumen uses UTF-8 and gives error E-417.", "Lumen uses UTF-8 and gives error E-417."),
        ("It went to Flat 2, 18 Rowan Crescent, Bath, and 4 mill lane.", "It went to [removed], and [removed]."),
        ("It went to Gartenweg 14, 10115 Berlin or sw1a 2aa.", "It went to [removed] or [removed]."),
        ("We have GB123456789 and **** 4242.", "We have [removed] and **** [removed]."),
        (
            "Your colleague Tamsin Oye can ask. Tamsin has a login.",
            "Your colleague [removed] can ask. [removed] has a login.",
        ),
        (
            "THIS IS NOT ON YET. Plans hold 5 files in one place.",
            "THIS IS NOT ON YET. Plans hold 5 files in one place.",
        ),
        ("As [erased] asked.", "As [removed] asked."),
    ],
)
def test_details_in_the_text_go(written, expected):
    known = {"names": ["Mark Lund", "Soren ONeill", "Sam at Lumen"], "exact": ["Blue Fjord", "K-7", ""]}
    assert without_personal_details(written, **known, public={"help@lumen.example"}, ours="Lumen") == expected


def test_a_stranger_is_known_by_how_they_introduce_themselves_and_sign():
    assert names_in("Hello, this is Ilse Brandt. Is there an app?\n\nCheers,\nIlse B") == ["", "Ilse Brandt", "Ilse B"]


def test_no_known_name_or_address_is_left_wherever_it_stands():
    chance = random.Random(7)
    for _ in range(300):
        name = "Q" + "".join(chance.choices(string.ascii_lowercase + "éø", k=6))
        parts = [name, f"{name}'s", f"({name})", f"{name}@x.example", "Hi", "Thanks,", "\n", "\n\n", ",", "see", "Dr."]
        text = " ".join(chance.choices(parts, k=12))
        assert name not in without_personal_details(text, names=[f"{name} Lund"]), text
