"""Puts the company's greeting and signature around a reply."""

import re

from countersign.domain.policy import BLANK, Salutations, Voice, filled_in
from countersign.language.catalogue import DEFAULT_LANGUAGE, catalogue_for
from countersign.language.replies import paragraphs

# A short first line that ends in a comma, as "Hi Ana," and "Dear Dr Ruiz," do. Spanish ends it in a colon.
_OWN_GREETING = re.compile(
    r"(?:[^\n.?!]{0,20}(?:\. )?[^\n.?!]{1,40},|(?:Hola|Estimad[oa]|Buen[oa]s)\b[^\n]{0,40}:)[ \t]*\r?\n"
)
# As "Kind regards," above the company's name.
_CLOSING_LINE = re.compile(r"\A\s*(?:[^\n,]{1,30},|(?:\w+ )?(?:regards|wishes))(?=[ \t\r]*\n\s*\S)", re.IGNORECASE)


def salutations(voice: Voice, language: str) -> Salutations:
    """In a language for which the company gives no words, the catalogue greets and closes. The company's name stays."""
    own, words = (voice.model_extra or {}).get(language, Salutations()), catalogue_for(language)
    opening, signature = voice.greeting, voice.signature
    if words.language != DEFAULT_LANGUAGE:
        key = "reply.greeting_by_name" if BLANK.search(opening or "") else "reply.greeting"
        opening = opening and words.sentences[key]
        signature = signature and _CLOSING_LINE.sub(words.say("reply.sign_off"), signature)
    return Salutations(greeting=own.greeting or opening, signature=own.signature or signature)


def greeting(voice: Voice, language: str, first_name: str) -> str:
    """With no name to put in it, the catalogue's: "Dear ," cannot be mended."""
    pattern = salutations(voice, language).greeting or ""
    if BLANK.search(pattern) and not first_name:
        return catalogue_for(language).say("reply.greeting")
    return filled_in(pattern, {"first_name": first_name}).strip()


def in_voice(text: str, voice: Voice, language: str, first_name: str) -> str:
    """The greeting comes first and the signature last, once each, wherever a person or a model had put them."""
    opening, signature = greeting(voice, language, first_name), (salutations(voice, language).signature or "").strip()
    if not (opening or signature):
        return text
    if signature:
        lines = r"\s+".join(map(re.escape, signature.split()))
        text = paragraphs(*re.split(rf"^[ \t]*{lines}[ \t\r]*$", text, flags=re.MULTILINE))
    is_greeted = text.startswith(opening) or _OWN_GREETING.match(text)
    return paragraphs("" if is_greeted else opening, text, signature)
