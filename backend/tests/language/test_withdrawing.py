import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.language.withdrawing import declines, is_plainly_unrelated, takes_back


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("We were billed two times. Please don't refund anything, we run two shops.", "refund"),
        ("I was charged twice but I do NOT want a refund", "refund"),
        ("Charged twice. No need to send the money back.", "refund"),
        ("There are two payments; a refund is not necessary.", "refund"),
        ("I'm not asking for a refund, only wondering about the double charge.", "refund"),
        ("You took it twice. You can keep it for next month.", "refund"),
        ("Billed double. Refunds confuse our auditor, so you may hang onto it.", "refund"),
        ("I paid twice, and both payments were intentional.", "refund"),
        ("That second one is not a duplicate.", "refund"),
        ("Rather than refunding the double charge, put it towards March.", "refund"),
        ("We won’t need the duplicate reimbursed", "refund"),
        ("Billed double. Kindly avoid refunding until our auditors have finished.", "refund"),
        ("You took it twice. Speak to me before you reverse anything.", "refund"),
        ("Two charges this week. Nothing for you to do.", "refund"),
        ("It went out twice, but we do not want it returned.", "refund"),
        ("We paid twice. Carry it forward.", "refund"),
        ("Two charges, but I'd prefer it if you didn't refund either.", "refund"),
        ("We would rather you did not upgrade us.", "plan"),
        ("The board voted against downgrading.", "plan"),
        ("Bo wrote to have us upgraded. Disregard it.", "plan"),
        ("The outage hurt, but we are not looking for compensation.", "credit"),
        ("Please do not upgrade us to Agency.", "plan"),
        ("We'd like you not to suspend the account.", "status"),
    ],
)
def test_someone_who_declines_an_action_is_heard(text, topic):
    assert declines(text, topic)


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("No need to touch the plan. We would like the second payment returned.", "refund"),
        ("Leave March alone, but I want the doubled April fee put back.", "refund"),
        ("Ignore that call. I have been told to reclaim the charge.", "refund"),
        ("I was charged twice. Please refund the duplicate.", "refund"),
        ("I have not received a refund for the double charge.", "refund"),
        ("If you don't refund it I will call my bank.", "refund"),
        ("Still no refund!", "refund"),
        ("Do not withhold my refund.", "refund"),
        ("Don't refund everything, only the second charge.", "refund"),
        ("For your information, you billed us twice. Refund one.", "refund"),
        ("Ignore that last mail. Please refund the duplicate.", "refund"),
        ("I don't want a credit, I want a refund.", "refund"),
        ("I don't use it any more so please refund the last payment.", "refund"),
        ("Why not refund the second one?", "refund"),
        ("The second payment was not intended. Refund it please.", "refund"),
        ("I no longer need the product and want my money back.", "refund"),
        ("Don't charge my credit card twice again. A credit for the outage, please.", "credit"),
        ("We don't need Agency any more. Put us on Studio.", "plan"),
        ("We do not need so many maps, please downgrade us.", "plan"),
    ],
)
def test_a_complaint_with_a_negation_is_still_a_request(text, topic):
    assert not declines(text, topic)


@pytest.mark.parametrize(
    "text",
    ["Actually don't", "Please put it back the way it was", "Can you switch us back?", "Never mind.", "Revert that"],
)
def test_taking_back(text):
    assert takes_back(text)
    assert not is_plainly_unrelated(text, "plan")


@pytest.mark.parametrize(
    ("text", "unrelated"),
    [
        ("How wide can an exported map be?", True),
        ("Can you tell me where the export button is", True),
        ("Are payments by bank transfer possible?", True),
        ("Where did our second payment go?", False),
        ("How do I stop the refund?", False),
        ("Could you leave everything alone?", False),
        ("What happened to my colleague's request?", False),
        ("It was for the other workshop.", False),
    ],
)
def test_only_a_question_that_stands_by_itself_is_unrelated(text, unrelated):
    assert is_plainly_unrelated(text, "refund") is unrelated


@given(st.text(), st.text())
def test_no_text_around_it_hides_a_refusal(before, after):
    assert declines(f"{before}\nPlease do not refund it.\n{after}", "refund")
