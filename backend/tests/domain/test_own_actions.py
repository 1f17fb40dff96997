import pytest

from countersign.domain.actions import Custom, Reactivate, assess, from_stored, public_terms, to_stored
from countersign.domain.authority import needs_of
from countersign.domain.execution import executor_of, executors_of
from countersign.domain.remedies import Remedy
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import done
from tests.builders import NOW
from tests.domain.subscribed import POLICY, account, policy_with

KNOWN = account()
LOCK = Custom("lock_login", {"email": "lee@firm.example"})
ARCHIVE = {"format": "svg", "years": " 3 ", "note": "{format} <b>"}


@pytest.mark.parametrize(
    ("action", "obstacle"),
    [
        (Custom("launch"), "unknown_action"),
        (Custom("lock_login"), "bad_field"),
        (Custom("lock_login", {"email": "lee"}), "bad_field"),
        (Custom("lock_login", {"email": "a@firm.example, b@firm.example"}), "bad_field"),
        (Custom("lock_login", {**LOCK.fields, "amount": 5}), "unknown_field"),
        (Custom("send_archive", ARCHIVE | {"format": "pdf"}), "bad_field"),
        (Custom("send_archive", ARCHIVE | {"years": "3.5"}), "bad_field"),
        (Custom("send_archive", ARCHIVE | {"note": "two\nlines"}), "bad_field"),
        (Custom("send_archive", ARCHIVE | {"note": "x" * 255}), "bad_field"),
    ],
)
def test_every_field_must_be_there_and_of_its_type(action, obstacle):
    assert assess(action, KNOWN).obstacle == obstacle


def test_how_it_reads_and_is_stored():
    lock, archive = (assess(each, KNOWN).action for each in (LOCK, Custom("send_archive", ARCHIVE)))
    assert (lock.label, done(lock, NOW, catalogue_for())) == (
        "Lock a login (email: lee@firm.example)",
        "We have locked lee@firm.example.",
    )
    assert done(archive, NOW, catalogue_for()).endswith("we carried out your request: Send an archive.")
    assert public_terms(archive)["fields"] == {"format": "SVG", "years": 3, "note": "{format} <b>"}
    assert (from_stored(to_stored(archive)), lock.opposite(KNOWN.standing, None), lock.effect(KNOWN)) == (
        archive,
        None,
        None,
    )


def test_what_is_kept_beyond_erasure_holds_no_field():
    other = Custom("lock_login", {"email": "kim@firm.example"})
    assert LOCK.target != other.target
    assert "lee" not in LOCK.target + LOCK.description + assess(LOCK, KNOWN).basis


def test_the_policy_says_who_signs_and_who_does_it_even_in_a_trial():
    lock, archive = (assess(each, KNOWN).action for each in (LOCK, Custom("send_archive", ARCHIVE)))
    assert [bool(needs_of(Remedy.of(each), POLICY, KNOWN).lead_because) for each in (lock, archive)] == [False, True]
    assert [executor_of(each, POLICY, trial=True) for each in (lock, archive, Custom("gone"))] == [
        "manual",
        "webhook",
        "manual",
    ]
    assert executors_of(Custom, POLICY, trial=True) == {"manual", "webhook"}


def test_a_cancellation_is_withdrawn_where_it_is_made():
    policy = policy_with(executors={"cancel": "stripe", "reactivate": "webhook"})
    assert [executor_of(each, policy, trial=False) for each in (Reactivate("s"), Reactivate())] == ["stripe", "webhook"]


def test_staff_fill_in_a_form_and_are_not_offered_what_is_never_proposed():
    _, archive = Custom.choices(KNOWN, ())
    form = archive.action.form(KNOWN)
    assert [(each.name, each.type) for each in form] == [
        ("fields.format", "choice"),
        ("fields.years", "integer"),
        ("fields.note", "text"),
    ]
    assert Custom("gone").form(KNOWN) == ()
    assert all(Custom.takes(each.name) for each in form)
    assert Custom.from_terms({"name": "lock_login", "fields.email": "lee@firm.example"}, KNOWN) == LOCK
    fewer = account(policy=policy_with(never_propose=("lock_login",)))
    assert ([each.title for each in Custom.choices(fewer, ())], assess(LOCK, fewer).obstacle) == (
        ["Send an archive"],
        "not_offered",
    )
