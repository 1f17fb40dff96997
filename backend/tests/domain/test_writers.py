import pytest

from countersign.domain.identity import Requester
from countersign.domain.writers import one_writer

ANA = Requester("ana@ruiz.example", None, True)


@pytest.mark.parametrize(
    ("later", "writer"),
    [
        (Requester("Ana@Ruiz.example", None, True), ANA),
        (Requester("ana@ruiz.example", "c1", True), Requester("ana@ruiz.example", "c1", True)),
        (Requester("ana@ruiz.example"), Requester("ana@ruiz.example")),
        (Requester(verified=True), Requester("ana@ruiz.example")),
        (Requester("bo@ruiz.example", None, True), None),
        (Requester(None, "c1", True), None),
    ],
)
def test_a_later_message_is_the_same_writers_only_if_it_says_so(later, writer):
    assert one_writer([ANA, later]) == writer


def test_a_writer_who_gives_their_address_late_is_only_claimed():
    assert one_writer([Requester(), ANA]) == Requester("ana@ruiz.example")
