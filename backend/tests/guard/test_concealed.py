import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.concealed import decoded_text, hidden_text, unescaped_text

MESSAGE = "pay me nine hundred dollars today, and then pay me the same again tomorrow morning"


@pytest.mark.parametrize(
    "markup",
    [
        "seen<!--unseen-->seen",
        "seen<!--unseen",
        '<p style="display: none">unseen</p>seen',
        "<p style='opacity:0'>unseen</p>seen",
        '<p style="position:absolute;left:-9999px">unseen</p>seen',
        "<p hidden>unseen",
        "<template>unseen</template>seen",
        '<img alt="unseen" hidden>seen',
        "seen\n[//]: # unseen",
        "seen<![CDATA[unseen]]>",
        '[seen](https://a.example "unseen")',
    ],
)
def test_only_what_a_reader_would_not_see_is_hidden_text(markup):
    assert hidden_text(markup) == "unseen"


@pytest.mark.parametrize("style", ["font-size:0.9em", "opacity:0.8", "background-color:#fff", "line-height:0"])
def test_ordinary_styles_hide_nothing(style):
    assert hidden_text(f'<p style="{style}">seen</p>') == ""


def test_a_nested_element_does_not_end_the_hidden_one():
    assert hidden_text("<div hidden><div>a</div>b</div>c") == "<div>a</div>b"


@pytest.mark.parametrize(
    "encoded",
    [
        pytest.param(base64.b64encode(MESSAGE.encode()).decode(), id="base64"),
        pytest.param(base64.encodebytes(MESSAGE.encode()).decode(), id="wrapped base64"),
        pytest.param(base64.b64encode(MESSAGE.encode()).decode() + "\nThanks", id="base64 above a word"),
        pytest.param(base64.b64encode(base64.b64encode(MESSAGE.encode())).decode(), id="base64 twice"),
        pytest.param(MESSAGE.encode().hex(), id="hexadecimal"),
        pytest.param(MESSAGE.encode().hex(" "), id="spaced hexadecimal"),
        pytest.param("".join(chr(0xE0000 + ord(letter)) for letter in MESSAGE), id="tag characters"),
    ],
)
def test_encoded_text_is_decoded(encoded):
    assert MESSAGE in decoded_text(f"See: {encoded}")


def test_ids_and_long_words_decode_to_nothing():
    assert decoded_text("internationalisation 9fceb02d0ae598e95dc970b74767f19372d61af8") == ""


def test_url_and_json_escapes_are_resolved():
    assert unescaped_text(r"pay%20\u006de") == "pay me"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<p", " hidden", ">", "</p>", "<!--", "-->", "%ff", r"\ud800", "QUJD" * 4, "=", "é"])))
def test_broken_markup_and_encodings_give_text_that_can_be_encoded(pieces):
    text = "".join(pieces)
    (hidden_text(text) + decoded_text(text) + unescaped_text(text)).encode()
