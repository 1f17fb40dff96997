"""German."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

# The verb comes last. Another auxiliary, a modal or a denial on the way ends the search for it.
_STOP = (
    r"wurden?|wird|werden|ist|sind|hat|k[aö]nn\w*|muss|müssen|soll\w*|nichts|nicht(?! \w+en \w+en)|kein\w*|nie|zu|dass"
)
_GAP = rf"(?:(?!(?:{_STOP}) (?!ihre))\S+ ){{0,14}}"
_DONE = r"§(?:e?t)?"
_UNDENIED = r"(?!(?: \S+){0,8} (?:nicht|nichts|kein\w*)\b)"
_SECRET = r"\w*(?:schlüssel|key|token|passwort|kennwort|zugangsdaten)\w*"
_EXPOSED = r"(?:geleakt|gestohlen|geklaut|kompromittiert|offengelegt|veröffentlicht|öffentlich\w*|abgegriffen)"
_NEAR = r"\b[^.!?\n]{0,70}\b"

BOOK = Phrasebook(
    language="de",
    common_words="der die das den dem und sie ihr ihre ihnen ihren wir ich haben habe wurde wurden wird werden ist"
    " sind "
    "nicht zu auf für mit ein eine mein meine bitte es in am",
    verbs={
        "refund": r"(?:zurück|rück)?erstatt|zurück(?:ge)?(?:zahl|buch)|(?:zurück)?überw(?:iesen|eis)"
        r"|(?:zahl|buch)(?=en? .{0,60}\bzurück\b)",
        "credit": r"gutgeschrieben|gutschreib|schreib(?=en? .{0,60}\bgut\b)",
        "status": "pausier|(?:ge)?sperr|ausgesetzt|stillgelegt|eingefroren",
        "cancel": "(?:ge)?kündig|stornier|beend",
        "change": r"umgestellt|umstell|stell(?=en? .{0,60}\bum$)|(?:ge)?änder|(?:ge)?wechsel|(?:hoch|herab)(?:ge)?stuf"
        "|reduzier|erhöh",
        "other": r"(?:ge)?lösch|entfern|geschlossen|(?:re|de)?aktivier|zurück(?:ge)?setz|widerrufen|entsperr|korrigier"
        r"|aktualisier|erlassen|gewähr|wiederher(?:ge)?stell|an(?:ge)?pass|behoben|übertragen|frei(?:ge)?schalt",
        "routine": "aus(?:ge)?stell|hinzu(?:ge)?füg|verlänger|genehmig",
        "light": "veranlass|bearbeit|ein(?:ge)?leit|durch(?:ge)?führ|aus(?:ge)?führ|vorgenommen|bestätig|angewiesen"
        "|aus(?:ge)?lös|erteil|vorgemerkt|vermerk|erfass",
    },
    nouns={
        "refund": r"\w*erstattung|rückzahlung|rückbuchung|geld",
        "credit": "gutschrift|guthaben",
        "cancel": "kündigung",
        "change": r"\w*wechsel|umstellung|umgestellt",
    },
    forms={
        "we_did": rf"(?:wir haben|haben wir|ich habe?|habe? ich|team hat) {_GAP}{_DONE}"
        rf"|(?:wir|ich) {_GAP}{_DONE} haben?",
        "we_will": rf"(?:wir werden|werden wir|ich werde|werde ich|team wird) {_GAP}§e?n"
        rf"|(?:(?:wir|ich) §(?:e|e?n)|§(?:e|e?n) (?:wir|ich)){_UNDENIED}",
        "was_done": rf"(?:wurden?|(?:ist|sind) (?:jetzt|nun)) {_GAP}{_DONE}|{_DONE} (?:worden|wurden?)"
        r"|^(?:bereits |schon )?§e?t$",
        "will_be_done": rf"(?:wird|werden|ist|sind) {_GAP}{_DONE}",
    },
    idioms={
        "we_will": rf"(?:sie (?:erhalten|bekommen)|(?:erhalten|bekommen) sie|du (?:erhältst|bekommst)) {_GAP}"
        r"(?:zurück|\w*erstattung|gutschrift)"
        r"|(?:geld|betrag) (?:\S+ ){1,8}wieder auf (?:ihre|deine)[mr]",
        "was_done": rf"(?:\w*erstattung|geld|gutschrift) {_GAP}ist {_GAP}(?:unterwegs|auf dem weg)"
        r"|(?:ist|sind) (?:jetzt|nun|ab sofort) (?:wieder )?(?:aktiv|im (?:\S+ )?\S*tarif)",
    },
    denial=r"(?:nicht|nichts|nie) $",
    nothing=r"^(?:\w+ )?(?:nichts|kein\w*(?! sorge| problem))",
    condition=r"wenn|falls|sobald|nachdem|sofern|danach|nach (?:\w+ tagen|dem \w+en)",
    cause="weil|da|denn",
    habit=r"automatisch|immer|jeweils|jede[nmrs]?|in der regel|standardmäßig",
    instruction=r"(?:klick|öffn|wähl|tipp|geh|drück)(?:e|en)?",
    their_customers=r"(?:ihre?[mnr]?|ein|eine[mnr]?|der) (?:kund(?:e|en|in)|gast|gäste|patient\w*|teilnehmer\w*)",
    your_account=r"(?:ihr|dein)e? (?:\w*tarif|abo\w*|konto|vertrag|geld|zahlung)",
    billing=r"\w*rechnung(?:en)?|zahlung(?:en)?|\w*steuer|mwst|beleg|abo|abonnement|tarif|vertrag",
    months="januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember",
    breach=rf"{_SECRET}{_NEAR}{_EXPOSED}|{_EXPOSED}{_NEAR}{_SECRET}|gehackt|gekapert|datenleck|datenpanne"
    rf"|konto{_NEAR}kompromittiert|(?:verdächtig|unbekannt|fremd)\w* (?:anmeldung\w*|logins?|zugriff\w*|aktivität\w*)"
    r"|(?:unbefugt|unberechtigt|unautorisiert)\w* (?:\w+ ){0,2}(?:auf|in|bei) (?:mein|unser)\w*"
    rf"|(?:jemand|fremde\w*|unbekannte\w*){_NEAR}(?:mein|unser)\w*{_NEAR}(?:eingeloggt|angemeldet|zugegriffen)",
    declines=r"(?:nicht|nichts|kein\w*|ohne) (?:mehr )?§\w*|§\w* (?:\w+ ){0,3}(?:nicht|nichts|unnötig)",
    takes_back=r"doch (?:\w+ )?(?:nicht|kein\w*|behalten|bleiben|lieber)|rückgängig"
    r"|zurück(?:ziehen|nehmen)|(?:ziehe|nehme)n? .{0,40}zurück|ignorier\w+|vergessen sie"
    r"|vergiss|erledigt|anders überlegt|irrtum|mein fehler|nicht mehr nötig"
    r"|wie (?:vorher|zuvor)|stopp|(?:meine|unsere) (?:\w+ )?(?:anfrage|bitte|nachricht)",
)
