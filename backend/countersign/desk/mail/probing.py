"""Checks the mailbox. It signs in to both servers, and reads and sends no message."""

from countersign.desk.channels.protocol import Probe
from countersign.integrations.mail import smtp
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.imap import open_mailbox
from countersign.integrations.mail.servers import MailTrouble, Server
from countersign.settings import PREFIX


async def probe(account: Account) -> list[Probe]:
    checks = [await _check_imap(account), await _check_smtp(account)]
    return [*checks, _check_senders(account)] if account.address else checks


async def _check_imap(account: Account) -> Probe:
    if account.imap is None:
        return Probe("Mail in", "skip", f"{PREFIX}IMAP_HOST is not set.")
    try:
        async with open_mailbox(account.imap, account.tokens) as mailbox:
            await mailbox.open(account.inbox)
            if sent := account.sent_folder or await mailbox.sent_folder():
                await mailbox.open(sent)
    except MailTrouble as trouble:
        return Probe("Mail in", "FAIL", f"{trouble} Check the {PREFIX}IMAP_ and {PREFIX}MAIL_ settings.")
    colleagues = (
        f'Colleagues\' replies are looked for in "{sent}".'
        if sent
        else f"No Sent folder was found, so colleagues' replies go unseen. Name it in {PREFIX}IMAP_SENT_FOLDER."
    )
    return Probe("Mail in", "ok", f'Opened "{account.inbox}" on {_named(account.imap)}. {colleagues}')


async def _check_smtp(account: Account) -> Probe:
    if account.smtp is None:
        return Probe("Mail out", "skip", f"{PREFIX}SMTP_HOST is not set, so no reply is mailed.")
    try:
        await smtp.probe(account.smtp, account.tokens, account.address)
    except MailTrouble as trouble:
        return Probe("Mail out", "FAIL", f"{trouble} Check the {PREFIX}SMTP_ and {PREFIX}MAIL_ settings.")
    return Probe("Mail out", "ok", f"{_named(account.smtp)} takes mail from {account.address}.")


def _check_senders(account: Account) -> Probe:
    if account.trust.authserv_id:
        return Probe("Mail senders", "ok", f"A DMARC pass from {account.trust.authserv_id} verifies a sender.")
    if account.trust.topmost_result_is_ours:
        return Probe("Mail senders", "ok", "A DMARC pass in the topmost Authentication-Results verifies a sender.")
    return Probe("Mail senders", "skip", f"{PREFIX}MAIL_AUTHSERV_ID is not set, so no sender is verified.")


def _named(server: Server) -> str:
    return f"{server} (not encrypted)" if server.security == "none" else str(server)
