"""Italian."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

_ADVERBS = r"(?:(?:già|appena|ora|anche|subito|quindi|poi|\w+mente) ){0,2}"
_PRONOUNS = r"(?:(?:le|ti|vi|lo|la|li|gli|ne|mi|ci|glielo) |l'){0,2}"
_AND = r"(?:(?:(?!(?:è|non)\b)\S+ ){1,6}e )?"
_DONE = r"§(?:[aiu]t[oaie]|(?<=§))"
_TO_DO = r"§[aei]r(?:e|l[eoai]|ti|vi)"
_SECRET = r"(?:chiav[ei]|token|password|credenziali)"
_EXPOSED = r"(?:trapelat|rubat|compromess|espost|divulgat|pubblicat|repo\w* pubblic)[oaie]"
_NEAR = r"\b[^.!?\n]{0,70}\b"

BOOK = Phrasebook(
    language="it",
    common_words="il la le lo i gli di del della e è suo sua suoi tuo ti abbiamo ho stato stata stati sono sarà verrà "
    "non un una per con che già mio al a in l si",
    verbs={
        "refund": "rimbors|restitu|storn|riaccredit",
        "credit": "accredit",
        "status": "sospes[oaie]|sospend|congel|blocc",
        "cancel": "disdett[oaie]|disdic|disd|annull",
        "change": "cambi|modific|spost|ridott[oaie]|aument",
        "other": "elimin|cancell|rimoss[oaie]|rimuov|chius[oaie]|chiud|(?:ri|dis)?attiv|reimpost|revoc|sblocc"
        "|prolung|estes[oaie]|prorog|aggiorn|ripristin|trasfer|concess[oaie]",
        "routine": "emess[oaie]|emett|aggiunt[oaie]|aggiung|applic|approv",
        "light": "provved|proced|effettu|elabor|avvi|conferm|dispost[oaie]|esegu|mess[oaie]|fatt[oaie]|programm"
        "|registr",
    },
    nouns={
        "refund": "rimbors[oi]|storno|soldi|denaro",
        "credit": "(?<!carta di )credito|accredito",
        "cancel": "(?:la|sua|tua|alla) disdetta|annullamento",
        "change": "passaggio|cambio",
        "status": "in pausa",
    },
    forms={
        "we_did": rf"(?:abbiamo|ho|team ha) {_AND}{_ADVERBS}{_DONE}|(?:abbiamo|ho) provveduto a {_TO_DO}",
        "we_will": rf"§h?(?:[ei]r(?:emo|ò)|i?amo)|(?:provved|proced)\w+ (?:subito )?ad? {_TO_DO}|(?:le |ti )§o"
        rf"|^§o (?:subito|ora|oggi|con)"
        rf"|team {_PRONOUNS}§h?[ei]rà|st(?:o|iamo) §[ae]ndo",
        "was_done": rf"(?:è|sono) {_ADVERBS}(?:stat[oaie]|ora) {_ADVERBS}{_DONE}|^(?:già |rimborso )?§[aiu]t[oaie]$",
        "will_be_done": rf"(?:sarà|saranno|verrà|verranno|viene|vengono|è|sono) {_ADVERBS}{_DONE}",
    },
    idioms={
        "we_will": r"(?:ricever|vedr|riavr)(?:à|ai|ete) (?:\S+ ){0,3}(?:rimborso|soldi|denaro|\S*accredito)"
        r"|(?:denaro|importo|soldi) (?:\S+ ){0,3}(?:tornerà|torneranno|arriverà)",
        "was_done": r"(?:rimborso|denaro|accredito) (?:\S+ ){0,4}è in (?:arrivo|corso|viaggio)"
        r"|(?:è ora|ora è) (?:di nuovo )?(?:attivo|sul piano)",
    },
    denial=rf"(?:non|mai|né) {_PRONOUNS}$",
    nothing=r"^(?:nulla|niente|nessun[oa]?)",
    condition=r"se|quando|una volta|non appena|dopo (?:\w+ giorni|aver)|a quel punto|in caso di",
    cause="perché|poiché|in quanto",
    habit=r"automaticamente|sempre|ogni|di solito|di norma",
    instruction=r"clicc(?:a|hi)|fa(?:i|ccia) clic|prem[ai]|apr[ai]|sce(?:gli|lga)|selezion[ai]|va(?:i|da) (?:su|in)",
    their_customers=r"(?:suoi?|tuoi?|un|il) (?:client|pazient|ospit|partecipant)[ei]|loro",
    your_account=r"(?:suo|tuo) (?:abbonamento|piano|account|pagamento)",
    billing=r"fattur[ae]|pagament[oi]|addebit[oi]|iva|impost[ae]|ricevut[ae]",
    months="gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
    breach=rf"{_SECRET}{_NEAR}{_EXPOSED}|{_EXPOSED}{_NEAR}{_SECRET}|hackerat[oaie]|violazione dei dati"
    rf"|account{_NEAR}(?:compromesso|violato|rubato)|(?:access[oi]|attività|session[ei]) (?:sospett|sconosciut)\w+"
    r"|access[oi] non autorizzat[oi] (?:al|sul|nel) (?:mio|nostro)"
    rf"|(?:qualcuno|sconosciuto){_NEAR}(?:entrato|accesso|acceduto) (?:al|nel) (?:mio|nostro)",
    declines=rf"non (?:voglio|vogliamo|serve|occorre|desidero|è necessario) (?:\w+ ){{0,2}}§\w*"
    rf"|non {_PRONOUNS}§[aei](?:re|te)\w*|(?:senza|nessun|niente) §\w*",
    takes_back=r"alla fine|ripensat\w+|cambiato idea|ignor\w+|lasci\w* (?:stare|perdere)"
    r"|non (?:serve|occorre) più|non fate (?:nulla|niente)|ripristin\w+|ritir\w+"
    r"|come (?:prima|era)|(?:mio|un) errore|sbagliato"
    r"|(?:mia|nostra|mio) (?:\w+ )?(?:richiesta|messaggio)",
)
