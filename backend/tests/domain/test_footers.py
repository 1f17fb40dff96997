import pytest

from countersign.domain.breach import reports_a_breach
from countersign.domain.footers import without_notices

QUESTION = "How wide can an exported map be?\n\nAda Byron\n"
FOOTERS = [
    "Any unauthorized use or disclosure is strictly prohibited.",
    "The contents of this e-mail are for the named addressee only. Unauthorised access or\ncopying may be unlawful."
    " If it came to you in error, destroy it.",
    "PRIVILEGED AND CONFIDENTIAL. UNAUTHORIZED USE IS NOT PERMITTED.",
    "Byron Ltd accepts no liability for viruses, or for a data breach arising from this transmission.",
    "We monitor mail to prevent unauthorised use of our systems.",
    "If you suspect unauthorised access to this message, notify the sender.",
    "Unauthorised use of this message will be pursued.",
    "Strictly private. No unauthorised access.",
    "This e-mail has been scanned, and is protected against unauthorised access.",
]
REPORTS = [
    "P.S. There was unauthorised access to the admin page, which is illegal.",
    "This message is confidential. Someone logged into our account last night.",
    "Confidential: this email is to report unauthorised access to the billing page.",
    "Unauthorised use is prohibited by our policy, and we found unauthorised logins.",
    "Unauthorised access detected. Do not disclose this message.",
    "This message is confidential. A former intern has unauthorised access and is copying maps, which is illegal.",
    "Our admin page is hacked, in violation of this confidential information policy.",
]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("footer", FOOTERS)
def test_a_legal_notice_is_taken_out_and_reports_nothing(footer, gap):
    assert without_notices(QUESTION + gap + footer).strip() == QUESTION.strip()
    assert not reports_a_breach(QUESTION + gap + footer)


@pytest.mark.parametrize("footer", ["", *FOOTERS])
@pytest.mark.parametrize("report", REPORTS)
def test_a_report_counts_in_the_last_paragraph_and_beside_a_notice(report, footer):
    assert reports_a_breach(f"{QUESTION}\n{footer} {report}")


@pytest.mark.parametrize(
    "text",
    [
        "The form was published by mistake. Please delete it.",
        "The map is confidential and must not be public. Make it private.",
        "This invoice was sent in error.",
    ],
)
def test_a_request_in_formal_words_stays(text):
    assert without_notices(text) == text
