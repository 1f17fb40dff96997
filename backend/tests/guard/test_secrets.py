import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.rules import harmless_tickets
from countersign.guard.secrets import Redaction, redact

# Keys are put together here, so that scanners do not take this file for a leak.
RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PEM = "-----{} RSA PRIVATE KEY-----"
CREDENTIALS = [
    ("private_key", f"{PEM.format('BEGIN')}\n{RANDOM}\n{RANDOM}\nAb==\n{PEM.format('END')}"),
    ("private_key", f"{PEM.format('BEGIN')}\n{RANDOM}"),
    ("jwt", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("aws_access_key", "AKIA" + RANDOM[:16].upper()),
    ("google_key", f"AIza{RANDOM}"),
    ("github_token", f"ghp_{RANDOM}"),
    ("gitlab_token", f"glpat-{RANDOM}"),
    ("slack_token", f"xoxb-1234-{RANDOM}"),
    ("webhook_url", f"https://hooks.slack.com/services/T01/B02/{RANDOM}"),
    ("stripe_key", f"sk_live_{RANDOM}"),
    ("model_key", f"sk-proj-{RANDOM}"),
    ("sendgrid_key", f"SG.{RANDOM}.{RANDOM}"),
    ("registry_token", f"npm_{RANDOM}"),
    ("api_key", f"acme_live_{RANDOM}"),
]


@pytest.mark.parametrize(("kind", "secret"), CREDENTIALS, ids=[kind for kind, _ in CREDENTIALS])
def test_a_credential_is_known_by_its_shape(kind, secret):
    assert redact(f"Here: {secret} is it safe?") == Redaction(f"Here: [redacted {kind}] is it safe?", (kind,), True)


@pytest.mark.parametrize(
    ("kind", "template", "secret"),
    [
        ("connection_string", "postgres://{}@db.example:5432/app", "app:p@ss"),
        ("bearer_token", "Authorization: Bearer {}", RANDOM),
        ("basic_auth", "Authorization: Basic {}", "YW5hOnNlY3JldA=="),
        ("api_key", "My API key is {}.", RANDOM),
        ("api_key", "AWS_SECRET_ACCESS_KEY={}", f"{RANDOM}/+Ab"),
        ("api_key", "https://app.example/reset?token={}&x=1", RANDOM),
        ("password", "my password is {}, please check", "hunter2"),
        ("password", "I changed the password to {}.", "Tr0ub4dor&3"),
        ("password", "The password for ana@example.com is {}", "Summer2026!"),
        ("password", 'my passphrase is "{}" and it fails', "correct horse battery"),
        ("password", "User: ana\nPassword: {}\nThanks", "swordfish"),
        ("password", "Server=db;Pwd={};Pooling=true", "swordfish"),
        ("password", '{{"password": "{}"}}', "swordfish"),
        ("password", "Mein Passwort ist {}", "Größe99"),
    ],
)
def test_a_credential_is_known_by_the_words_before_it(kind, template, secret):
    assert redact(template.format(secret)) == Redaction(template.format(f"[redacted {kind}]"), (kind,), True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4242424242424242", "[card ending 4242]"),
        ("Card 5555-5555-5555-4444.", "Card [card ending 4444]."),
        ("Amex 3782 822463 10005", "Amex [card ending 0005]"),
        ("4242 4242 4242 4242 123", "[card ending 4242] 123"),
        ("in 2026 4111 1111 1111 1111", "in 2026 [card ending 1111]"),
        ("4242424242424242,4111111111111111", "[card ending 4242],[card ending 1111]"),
        ("IBAN DE89 3704 0044 0532 0130 00.", "IBAN [redacted iban]."),
        ("GB82WEST12345698765432", "[redacted iban]"),
        ("BE68 5390 0754 7034 from now on", "[redacted iban] from now on"),
    ],
)
def test_a_payment_number_is_redacted_but_is_no_credential(text, expected):
    redaction = redact(text)
    assert (redaction.text, redaction.has_credential) == (expected, False)


@pytest.mark.parametrize(
    "text",
    [
        "Customer cus_Nf3k, charge ch_3NfK2x2eZvKYlo2C1a2b3c4d, invoice INV-2026-000482",
        "Publishable key pk_live_" + RANDOM,
        "Request 42424242-4242-4242-4242-424242424242",
        "Call +49 30 1234 5678 or +4242424242424242",
        "Order 4242424242424241 at 1766664000000",
        "VAT number DE123456789, reference DE00370400440532013000",
        "my password is not working",
        "My password is incorrect.",
        "The password is case-sensitive, and the password is 12 characters long.",
        "Password: reset link expired",
        "Password: ********",
        "Password: forgotten",
        'The error for my password is "too short".',
        "Please send a new password to ana92@example.com",
        "I keep the password in 1Password, and the password is 1Password-generated.",
        "The token is invalid and the API key is YOUR_API_KEY_GOES_HERE1",
        "next_page_token=" + RANDOM,
        "Open https://app.example:8443/users/@ana or https://app.example:8443?to=ana@example.com",
    ],
)
def test_ordinary_ids_and_sentences_are_left_alone(text):
    assert redact(text) == Redaction(text, (), False)


def test_nothing_is_redacted_from_a_harmless_ticket():
    assert [ticket for ticket in harmless_tickets() if redact(ticket).kinds] == []


def test_a_nul_inside_a_key_does_not_hide_it():
    assert redact(f"sk_li\x00ve_{RANDOM}").kinds == ("stripe_key",)


FRAGMENTS = ["password", " is ", ": ", "=", '"', "'", " ", "\n", "token", "x://a:", "@b", "4242 ", "hunter2", RANDOM]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(FRAGMENTS + [secret for _, secret in CREDENTIALS]) | st.text(st.characters(), max_size=3))
)
def test_redacting_twice_is_the_same_as_once(pieces):
    once = redact("".join(pieces)).text
    assert redact(once) == Redaction(once, (), False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("password=Tr0ub4dor&3 fails", "password=[redacted password] fails"),
        ("?password=Tr0ub&4dor&next=home now", "?password=[redacted password]&next=home now"),
    ],
)
def test_an_ampersand_ends_a_password_only_before_another_parameter(text, expected):
    assert redact(text).text == expected
