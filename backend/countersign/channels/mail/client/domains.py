"""Which addresses belong to one organisation."""

from functools import cache

from publicsuffixlist import PublicSuffixList

from countersign.channels.mail.client.addresses import ascii_domain
from countersign.channels.mail.client.letter import Trust
from countersign.domain.mail_providers import PUBLIC_PROVIDERS


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def organisation_of(address: str) -> str:
    """The domain that was registered, as DMARC defines it: example.co.uk for jane@mail.example.co.uk."""
    domain = ascii_domain(address.rpartition("@")[2])
    return _suffixes().privatesuffix(domain) or domain


def is_at_our_company(address: str, trust: Trust) -> bool:
    organisation = organisation_of(address)
    # A small company may have its support address at one of these.
    is_shared = organisation.partition(".")[0] in PUBLIC_PROVIDERS
    return not is_shared and organisation in map(organisation_of, trust.own_addresses)
