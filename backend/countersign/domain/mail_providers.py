"""Mail services that are open to anyone, so that two addresses at one of them are not colleagues."""

# The first label of each one's domain, since many have a domain in every country.
PUBLIC_PROVIDERS = frozenset(
    """aol fastmail gmail gmx googlemail hey hotmail icloud live mail me msn onmicrosoft outlook pm proton protonmail qq
    web yahoo yandex zoho zohomail""".split()
)
