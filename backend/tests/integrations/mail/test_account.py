"""The settings, signing in to a real SMTP server, and OAuth."""

import asyncio

import pytest

from countersign.errors import SetupError
from countersign.evals.preflight.channels import check_channels
from countersign.integrations.mail import smtp
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.composing import Envelope
from countersign.integrations.mail.servers import MailTrouble
from countersign.settings import load_settings
from standins.dovecot import PASSWORD, SUPPORT, self_signed
from tests.mail_servers import mail_settings, mail_variables, smtp_server
from tests.service import NO_SETTINGS
from tests.token_server import token_server

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("certificate"))


async def test_mail_is_off_until_it_is_configured():
    assert [check.status for check in await check_channels(NO_SETTINGS, None)] == ["skip", "skip"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"smtp_host": "mail.example", "mail_address": None}, "MAIL_ADDRESS"),
        ({"mail_address": "Support <a@b.example>"}, "bare address"),
        ({"mail_aliases": "a@b.example, nonsense"}, "bare address"),
        ({"imap_host": "imaps://mail.example:993", "imap_password": "hunter2"}, "name alone"),
        ({"imap_host": "mail.example"}, "IMAP_PASSWORD"),
        ({"imap_password": "hunter2"}, "IMAP_HOST"),
        ({"imap_host": "mail.example", "imap_password": "hunter2\nA1 LOGOUT"}, "line break"),
        ({"mail_oauth_client_secret": "hunter2"}, "OAuth needs"),
        ({"mail_oauth_token_url": "http://login.example/token"}, "https://"),
        ({"mail_trust_topmost_result": True}, "not both"),
    ],
)
def test_a_wrong_setting_is_named_without_its_value(monkeypatch, settings, words):
    for name, value in mail_variables(**settings).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=words) as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("security", ["tls", "starttls"])
async def test_preflight_signs_in_and_names_what_is_wrong(certificate, security):
    async with (
        smtp_server(security=security, certificate=certificate, password=PASSWORD) as server,
        token_server(PASSWORD) as oauth,
    ):
        for changes, status, words in [
            ({}, "ok", SUPPORT),
            ({"smtp_password": None, "smtp_user": SUPPORT, **oauth.settings}, "ok", SUPPORT),
            ({"smtp_password": None, **oauth.settings}, "FAIL", "sign in"),
            ({"smtp_password": "hunter2"}, "FAIL", "user and password"),
            ({"mail_ca_file": None}, "FAIL", "not trusted"),
            ({"mail_ca_file": certificate.key}, "FAIL", "PEM"),
        ]:
            check = (await check_channels(mail_settings(smtp=server, **changes), None))[1]
            assert (check.status, words in check.detail) == (status, True), (changes, check)
    assert (server.received, len(oauth.forms)) == ([], 1)


async def test_a_refused_copy_does_not_stop_the_mail_and_a_refused_addressee_stops_the_copies():
    async with smtp_server() as server:
        server.refusals["gone@firm.example"] = "550 Gone"
        to = Account.of(mail_settings(smtp=server)).smtp
        for addressee, copy in [("zoë@firm.example", "gone@firm.example"), ("gone@firm.example", "ada@firm.example")]:
            envelope = Envelope(SUPPORT, addressee, (copy,), b"\r\nHi\r\n")
            refusals = await smtp.send(to, None, envelope, lambda: asyncio.sleep(0))
            assert refusals == {"gone@firm.example": smtp.Refusal("The mail server answered 550: Gone", for_good=True)}
    assert [mail.recipients for mail in server.received] == [["zoë@firm.example"]]


async def test_a_token_is_kept_until_it_is_refused_and_a_new_refresh_token_is_used():
    async with token_server("first") as oauth:
        oauth.answer["refresh_token"] = "rotated"
        tokens = Account.of(mail_settings(**oauth.settings, mail_oauth_refresh_token="given")).tokens
        assert [await tokens.current(), await tokens.current()] == ["first", "first"]
        oauth.answer["access_token"] = "second"
        tokens.forget()
        assert await tokens.current() == "second"
    assert [(form["grant_type"], form["refresh_token"]) for form in oauth.forms] == [
        ("refresh_token", "given"),
        ("refresh_token", "rotated"),
    ]


@pytest.mark.parametrize("answer", [{"error": "invalid_client"}, {"error": "bad client-secret"}, [], {"error": []}])
async def test_a_refused_exchange_quotes_no_secret(answer):
    async with token_server("") as oauth:
        oauth.status, oauth.answer = 401, answer
        with pytest.raises(MailTrouble, match=r"status 401(, invalid_client)?\)"):
            await Account.of(mail_settings(**oauth.settings)).tokens.current()
    assert oauth.forms[0]["grant_type"] == "client_credentials"
