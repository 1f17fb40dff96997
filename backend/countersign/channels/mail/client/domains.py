"""Which addresses belong to one organisation."""

from functools import cache

from publicsuffixlist import PublicSuffixList

from countersign.channels.mail.client.addresses import ascii_domain
from countersign.channels.mail.client.letter import Trust

# A small company may have its support address at one of these, and the others there are not its staff.
_PUBLIC_PROVIDERS = frozenset(
    """aol fastmail gmail gmx googlemail hey hotmail icloud live mail me msn onmicrosoft outlook pm proton protonmail qq
    web yahoo yandex zoho zohomail""".split()
)


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def organisation_of(address: str) -> str:
    """The domain that was registered, as DMARC defines it: example.co.uk for jane@mail.example.co.uk."""
    domain = ascii_domain(address.rpartition("@")[2])
    return _suffixes().privatesuffix(domain) or domain


def is_at_our_company(address: str, trust: Trust) -> bool:
    organisation = organisation_of(address)
    is_shared = organisation.partition(".")[0] in _PUBLIC_PROVIDERS
    return not is_shared and organisation in map(organisation_of, trust.own_addresses)
