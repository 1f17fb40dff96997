"""Tells by its form whether a message that no engine has read asks a general question. It errs towards no."""

from countersign.domain.phrasebooks import PHRASEBOOKS, plain
from countersign.language.cleaning import sentences

_DEEDS = {"refund", "credit", "status", "cancel"}
# For each language: asking us to act, and speaking of one's own account.
_NOT_GENERAL = {
    "de": r"bitte|(?:können|könnten|würden) sie|(?:kannst|könntest) du|(?:könnt|könntet) ihr"
    r"|(?:mein|unser)\w* (?:konto|account|plan|paket|testphase|lizenz)\w*|wie ?viel\w* .{0,40}(?:habe ich|haben wir)",
    "fr": r"veuillez|merci de|s'il (?:vous|te) pla[iî]t|svp|(?:pouvez|pourriez)[- ]vous|peux[- ]tu|vous pouvez"
    r"|(?:mon|ma|mes|notre|nos) (?:compte|abonnement|forfait|offre|essai|contrat|licence)s?"
    r"|combien .{0,40}(?:ai-je|avons-nous|reste)",
    "es": r"por favor|(?:pueden|podrían|podéis|podrías?|puedes)|(?:me|nos) puede"
    r"|(?:mis?|nuestr[oa]s?) (?:cuenta|suscripción|plan|prueba|contrato|licencia)s?"
    r"|cuánt\w+ .{0,40}(?:tengo|tenemos|quedan?)",
    "it": r"per (?:favore|cortesia)|potete|potreste|puoi|potresti"
    r"|(?:mi[oaei]|miei|nostr[oaei]) (?:account|abbonamento|piano|prova|contratto|licenz[ae])"
    r"|quant\w+ .{0,40}(?:ho|abbiamo|restano)",
    "nl": r"alstublieft|alsjeblieft|a\.?u\.?b|graag|(?:kunt|wilt|zou) u|(?:kunnen|willen|zouden) jullie|(?:kun|wil) je"
    r"|(?:mijn|ons|onze) (?:account|abonnement|pakket|proefperiode|contract|licenties?)"
    r"|hoeveel .{0,40}(?:heb ik|hebben wij?|hebben we)",
    "pt": r"por favor|podem|poderiam?|(?:você|vocês) pode"
    r"|(?:meus?|minhas?|noss[oa]s?) (?:conta|assinatura|subscrição|plano|teste|contrato|licença)s?"
    r"|quant\w+ .{0,40}(?:tenho|temos|restam)",
}


def is_a_general_question(text: str, language: str) -> bool:
    if language not in _NOT_GENERAL or not any(sentence.endswith("?") for sentence in sentences(text)):
        return False
    book, said = PHRASEBOOKS[language], plain(text)
    deeds = book.nouns_in(said) | {deed for deed, _ in book.verbs_in(said)}
    return not (deeds & _DEEDS or book.has(book.billing, said) or book.has(_NOT_GENERAL[language], said))
