"""Dutch."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

# The verb comes last. Another auxiliary, a modal or a denial on the way ends the search for it.
_STOP = r"is|zijn|wordt|worden|werd|kan|kunt|kunnen|moet\w*|niet|niets|geen|nooit|te|dat (?:de|het|een|u)"
_GAP = rf"(?:(?!(?:{_STOP}) )\S+ ){{0,14}}"
_DONE = r"§(?:e?[dt])?"
_UNDENIED = r"(?!(?: \S+){0,8} (?:niet|niets|geen)\b)"
_SECRET = r"\w*(?:sleutel|key|token|wachtwoord|inloggegevens)\w*"
_EXPOSED = r"(?:(?:uit)?gelekt|gestolen|gecompromitteerd|openba(?:ar|re)|publiek\w*|buitgemaakt)"
_NEAR = r"\b[^.!?\n]{0,70}\b"

BOOK = Phrasebook(
    language="nl",
    common_words="de het een en u uw je jouw we wij ik hebben heb is zijn wordt worden niet van op voor met naar dat "
    "mijn er al in",
    verbs={
        "refund": r"terug(?:betaa?l|(?:ge)?stort|(?:ge)?boek)|vergoed|over(?:gemaakt|mak)|gerestitueerd"
        r"|(?:stort|betaa?l|boek)(?=(?:en)? .{0,60}\bterug\b)|maa?k(?=(?:en)? .{0,60}\bover$)",
        "credit": "(?:ge)?creditee?r|bijgeschreven|bijschrijv",
        "status": "(?:ge)?pauzee?r|op(?:ge)?schort|bevroren|(?:ge)?blokkee?r",
        "cancel": r"opgezegd|opzegg|zegg?(?=(?:en)? .{0,60}\bop$)|(?:ge)?annulee?r|stop(?:ge)?zett?|beëindig",
        "change": r"om(?:ge)?zett?|overgezet|zett?(?=(?:en)? .{0,60}\bom\b)|(?:ge)?wijzig|ge(?:üp|up|down)grade"
        "|verlaa?g|verhoo?g",
        "other": "verwijder|gewist|gesloten|(?:ge)?(?:re|de|her)?activee?r|ingetrokken|aan(?:ge)?pass?|bijgewerkt"
        "|kwijtgescholden|herstell?|gecorrigeerd|gereset|gedeblokkeerd|overgedragen|toegekend",
        "routine": "toe(?:ge)?voeg|toegepast|verleng|goedgekeurd",
        "light": "verwerk|gezet|gestart|uit(?:ge)?voer|bevestig|(?:ge)?regel|aangevraagd|ingepland",
    },
    nouns={
        "refund": "terugbetaling|terugstorting|restitutie|geld",
        "credit": "tegoed|creditering",
        "cancel": "opzegging",
        "change": "wijziging|overstap",
    },
    forms={
        "we_did": rf"(?:(?:we|wij) hebben|hebben (?:we|wij)|ik heb|heb ik|team heeft) {_GAP}{_DONE}"
        rf"|(?:we|wij|ik) {_GAP}{_DONE} heb(?:ben)?",
        "we_will": rf"(?:(?:we|wij) (?:zullen|gaan)|(?:zullen|gaan) (?:we|wij)|ik (?:zal|ga)|(?:zal|ga) ik|team zal) "
        rf"{_GAP}§en|(?:^(?:\w+ )?(?:we|wij|ik) §(?:en)?|§(?:en)? (?:we|wij|ik)){_UNDENIED}",
        "was_done": rf"(?:is|zijn|werd|werden) {_GAP}{_DONE}|{_DONE} (?:is|zijn|werd)|^(?:al )?{_DONE}$",
        "will_be_done": rf"(?<!kan )(?<!kunnen )(?:wordt|worden) {_GAP}{_DONE}|(?:zal|zullen) {_GAP}{_DONE} worden",
    },
    idioms={
        "we_will": rf"(?:(?:u|je) (?:krijgt|ontvangt)|(?:krijgt?|ontvangt?) (?:u|je))"
        rf" {_GAP}(?:terug|terugbetaling|tegoed)"
        r"|(?:geld|bedrag) (?:terugkrijgt|(?:\S+ ){1,8}(?:weer|terug) op (?:uw|je))",
        "was_done": rf"(?:terugbetaling|geld|tegoed) {_GAP}is {_GAP}onderweg|is nu (?:weer )?actief",
    },
    denial=r"(?:niet|niets|nooit) $",
    nothing=r"^(?:\w+ )?(?:niets|geen(?! zorgen| probleem))",
    condition=r"als|wanneer|zodra|indien|nadat|daarna|na (?:\w+ dagen|het \w+en)",
    cause="omdat|doordat|want",
    habit=r"automatisch|altijd|elke?|iedere?|meestal|standaard",
    instruction=r"klik|open|kies|selecteer|tik|ga naar|druk",
    their_customers=r"(?:uw|je|een|de) (?:klant|gast|cliënt|patiënt|deelnemer)(?:en|s)?|hun",
    your_account=r"(?:uw|je) (?:\w*abonnement|account|geld|betaling)",
    billing=r"factuur|facturen|betaling(?:en)?|btw|\w*abonnement",
    months="januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december",
    breach=rf"{_SECRET}{_NEAR}{_EXPOSED}|{_EXPOSED}{_NEAR}{_SECRET}|gehackt|gekaapt|datalek|ingebroken"
    r"|(?:verdachte|onbekende) (?:inlog\w*|logins?|aanmelding\w*|activiteit\w*|sessies?)"
    r"|(?:ongeautoriseerde?|onbevoegde?) toegang tot (?:mijn|ons|onze)"
    rf"|iemand{_NEAR}(?:(?:mijn|ons|onze){_NEAR}ingelogd|(?:ingelogd op|toegang tot) (?:mijn|ons|onze))",
    declines=r"(?:niet|niets|geen|zonder) (?:meer )?§\w*|§\w* (?:\w+ ){0,3}(?:niet|niets)",
    takes_back=r"toch (?:\w+ )?(?:niet|geen|houden|blijven|liever)|ongedaan|terug(?:draaien|zetten)"
    r"|intrekken|trek\w* .{0,40} in|negee?r\w*|laat maar|vergeet|opgelost|bedacht|vergissing"
    r"|mijn fout|niet meer nodig|zoals (?:het was|eerst)"
    r"|(?:mijn|ons) (?:\w+ )?(?:verzoek|bericht)",
)
