from hypothesis import given
from hypothesis import strategies as st

from countersign.integrations.mail.bounces import failed_recipients

ADDRESSES = st.from_regex(r"[a-z][a-z0-9+'_-]{0,8}@[a-z]{1,8}\.example", fullmatch=True)


@given(st.dictionaries(ADDRESSES, st.sampled_from(["failed", "delayed", "delivered"])), st.sampled_from(["\n", "\r\n"]))
def test_a_report_names_those_who_failed_and_nobody_else(actions, newline):
    blocks = [f"Final-Recipient: rfc822;\n <{address}>\nAction: {action}" for address, action in actions.items()]
    raw = "\n\n".join(["Subject: Report", *blocks, f"To: {', '.join(actions)}"]).replace("\n", newline)
    assert failed_recipients(raw.encode(), "") == {address for address in actions if actions[address] == "failed"}


@given(st.binary(), st.text())
def test_any_bytes_give_only_addresses(raw, text):
    assert all(address.count("@") == 1 for address in failed_recipients(raw, text))
