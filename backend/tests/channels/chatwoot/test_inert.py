import random
import re

import pytest

from countersign.channels.chatwoot.inert import inert
from standins.chatwoot.text import as_html, as_read, mentioned, through_liquid

PIECES = [
    *"\\`*_{}[]()<>#+-=.!|~:&%;@/ \n\r\t1a\u00e9\u2028",
    *("{{", "}}", "{%", "%}", "{{agent.email}}", "{% raw %}", "{% endraw %}", "```", "~~", "**", "__", "\n\n", "    "),
    *("[@Imke](mention://user/2/Imke)", "(mention://team/1/x)", "mention:", "//", "![a](https://b.example/c.png)"),
    *(
        "&amp;",
        "&#42;",
        "<b>",
        "<https://b.example>",
        "\n1. ",
        "\n2) ",
        "\n---",
        "\n===",
        "\n:-:",
        "[a]: b",
        "snake_case",
    ),
]


def texts(count):
    dice = random.Random(15)
    return ["".join(dice.choices(PIECES, k=dice.randint(1, 14))) for _ in range(count)]


def test_any_text_is_shown_as_it_was_written_with_no_placeholder_markup_or_mention():
    for text in texts(3000):
        saved = through_liquid(inert(text), {"agent.email": "imke@company.example"})

        assert set(re.findall(r"</?(\w+)", as_html(saved))) <= {"p", "br"}, text
        assert as_read(saved).split() == text.split(), text
        assert not mentioned(saved), text


@pytest.mark.parametrize(
    "text",
    [
        "Hello Ana,\n\nWe refunded $49.00 (charge ch_3Nq_81) on 2026-03-04. That's 100% of it!",
        "See https://help.example.com/a_b/c-d?x=1&y=2#top, or write to ana_b+x@example.com.",
        "49.00 € wurden erstattet: Q&A {1}",
    ],
)
def test_ordinary_words_gain_no_backslash(text):
    assert inert(text) == text
