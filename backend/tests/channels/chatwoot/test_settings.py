import pytest

from countersign.errors import SetupError
from countersign.settings import load_settings

WHOLE = {"URL": "https://chat.company.example", "ACCOUNT": "3", "TOKEN": "s3cret"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ACCOUNT": ""}, "go together"),
        ({"URL": "", "ACCOUNT": ""}, "other Chatwoot settings are"),
        ({"URL": "http://chat.company.example"}, "must begin with https://"),
        ({"URL": "https://chat.company.example/app/accounts/3/dashboard"}, "address alone"),
        ({"TOKEN": "s3cret\nmore"}, "Copy it again"),
        ({"TOKEN": "", "ARTICLES": "true"}, "needs COUNTERSIGN_CHATWOOT_TOKEN"),
    ],
)
def test_a_mistake_is_named_and_the_token_is_not(monkeypatch, changes, words):
    for name, value in (WHOLE | changes).items():
        monkeypatch.setenv(f"COUNTERSIGN_CHATWOOT_{name}", value)

    with pytest.raises(SetupError, match=words) as raised:
        load_settings()

    assert "s3cret" not in str(raised.value)
