import random
import re

import pytest

from countersign.company.docs.articles import parse_doc
from countersign.company.lessons.wording import in_general
from tests.builders import POLICY

DOCS = (
    parse_doc("docs/tiles.md", "---\naudience: public\n---\n# Tiles\n\nOpen an atlas in Mapbox. Billing is monthly."),
    parse_doc("docs/vip.md", "# Accounts to watch\n\nZorblax is our largest."),
)


def general(text, *names):
    return in_general(text, POLICY, DOCS, names)


@pytest.mark.parametrize(
    ("ticket", "lesson"),
    [
        ("Hi Tom,\nPlease park us.\n\nRegards,\nAna Zorbl\nZorbl Maps\n+44 20 7946 0000", "Please park us."),
        ("Write to ana.z@zorbl.example or ring (555) 010-2233.", "Write to [email] or ring [id]."),
        ("See https://zorbl.example/a?b=1, or zorbl.example.", "See [link], or [link]."),
        ("We moved to 12 Acacia Grove Road.", "We moved to [address]."),
        ("We moved to LS1 4AB from sw1a 2aa.", "We moved to [address] from [address]."),
        ("Send back $1,079.50 or 40 euros of invoice INV-20931.", "Send back [amount] or [amount] of invoice [id]."),
        (
            "Add three seats, 12 in all, on 3rd of March or Friday.",
            "Add [number] seats, [number] in all, on [date] or [date].",
        ),
        ("May I move to agency?", "May I move to [plan]?"),
        ("Priyanka has left, and Jean-Luc O'Hara took over.", "[name] has left, and [name] took over."),
        ("Billing is wrong for Zorblax in Mapbox.", "Billing is wrong for [name] in Mapbox."),
        ("PLEASE PARK OUR ACCOUNT", "PLEASE PARK OUR ACCOUNT"),
    ],
)
def test_details_and_terms_become_gaps(ticket, lesson):
    assert general(ticket) == lesson


def test_a_known_name_goes_however_it_is_written():
    assert (
        general("its ana zorbl, tell zorbl's boss. ANA IS CROSS", "Ana Zorbl")
        == "its [name], tell [name]'s boss. [name] IS CROSS"
    )


def test_no_digit_or_address_is_left_and_a_second_pass_changes_nothing():
    dice = random.Random(7)
    pieces = (
        "please Kim we 4 $4.50 kim@x.example #77 A1-B22-C3 12/01 www.x.example Studio to plan 40% . , ( ) - é".split()
    )
    for _ in range(300):
        once = general(" ".join(dice.choices(pieces, k=dice.randint(1, 12))))
        assert not re.search(r"[0-9@]|x\.example", once), once
        assert general(once) == once
