"""Puts one request to `options_for`, and reads what comes of it."""

from countersign.domain.options import options_for
from countersign.domain.requests import Request
from countersign.language.catalogue import catalogue_for


def ask(kind, known, *, ticket="", role=None, beside=(), **terms):
    return options_for(Request(kind, "billing", **terms), known, ticket=ticket, role=role, beside=beside)


def action(options):
    assert options.is_settled
    (found,) = options.open
    return found.action


def said(options):
    assert options.is_settled
    return "\n".join(catalogue_for().say(sentence.key, **sentence.values) for sentence in options.says)


def why_a_person(options):
    assert (options.may_resolve, options.open) == (False, ())
    return " ".join(options.notes)
