"""Spanish."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

_ADVERBS = r"(?:(?:ya|ahora|también|\w+mente) ){0,2}"
_PRONOUNS = r"(?:(?:se|le|les|te|lo|la|los|las|me|nos) ){0,2}"
_AND = r"(?:(?:(?!(?:está|no|fue)\b)\S+ ){1,6}y )?"
_DONE = r"§(?:[ai]d[oa]s?|(?<=§))"
_TO_DO = r"§[aei]r(?:se|le|te|l[oa]s?){0,2}"
_SECRET = r"(?:claves?|llaves?|tokens?|contraseñas?|credenciales)"
_EXPOSED = r"(?:filtr(?:ad[oa]s?|ó|aron)|rob(?:ad[oa]s?|ó|aron)|comprometid[oa]s?|expuest[oa]s?|repo\w* público)"
_NEAR = r"\b[^.!?\n]{0,70}\b"

BOOK = Phrasebook(
    language="es",
    common_words="el la los las de del y su sus tu le te se hemos he ha han sido fue es está será no un una en por"
    " para "
    "con que ya mi al a lo cuenta",
    verbs={
        "refund": "reembols|devuelt[oa]s?|devolv|devuelv|reintegr|revert",
        "credit": "acredit|abon",
        "status": "suspend|paus|congel|bloque",
        "cancel": "cancel|anul",
        "change": "cambi|modific|modifiqu|mejor|reduc|aument",
        "other": "elimin|borr|cerr|(?:re|des)?activ|restablec|revoc|revoqu|desbloque|correg|ampli|extend|prorrog|quit"
        "|actualiz|actualic|restaur|transfer|conced|condon",
        "routine": "emit|añad|agreg|aplic|apliqu|aprob",
        "light": "proces|tramit|realiz|realic|inici|confirm|efectu|gestion|proced|program|registr|hech[oa]|dad[oa]"
        "|puest[oa]",
    },
    nouns={
        "refund": "reembolsos?|devolución|dinero",
        "credit": "(?<!tarjeta de )crédito|saldo a favor|abono",
        "cancel": "cancelación|baja",
        "change": "(?:el|su|tu) cambio",
        "status": "en pausa",
    },
    forms={
        "we_did": rf"(?:hemos|he|equipo ha) {_AND}{_DONE}|acab(?:o|amos) de {_TO_DO}|§(?:amos|imos|é|í)",
        "we_will": rf"(?:vamos|voy|procedo|procedemos|procederemos) a {_TO_DO}|§[aei]r(?:emos|é)"
        rf"|(?:le|te) (?:l[oa] )?§(?:o|emos)"
        rf"|equipo {_PRONOUNS}§[aei]rá|est(?:oy|amos) §(?:a|ie)ndo",
        "was_done": rf"(?:han? sido|fue|fueron|se {_PRONOUNS}han?|ya (?:está|están)|quedó|ha quedado|está siendo) "
        rf"{_ADVERBS}{_DONE}|se {_PRONOUNS}§(?:i?ó|aron|ieron)|^(?:ya |reembolso )?§[ai]d[oa]s?$",
        "will_be_done": rf"(?:serán?|están?|quedan?|quedarán?) {_ADVERBS}{_DONE}|se {_PRONOUNS}§[aei]rán?",
    },
    idioms={
        "we_will": r"(?:recibirás?|verás?|vas? a recibir|recuperarás?|haremos|haré|hicimos|hice)"
        r" (?:\S+ ){0,3}(?:reembolso|dinero|devolución|abono)"
        r"|(?:dinero|importe) (?:\S+ ){0,3}(?:volverá|regresará|llegará)",
        "was_done": r"(?:reembolso|dinero|devolución) (?:\S+ ){0,4}(?:está|va) (?:en|de) (?:camino|curso|proceso)"
        r"|(?:ya|ahora) estás? (?:activa|en el plan)",
    },
    denial=rf"(?:no|nunca|tampoco|ni) {_PRONOUNS}$",
    nothing=r"^(?:nada|ningún|ninguna)",
    condition=r"si|cuando|una vez|en cuanto|después(?! de)|(?:a los|tras|después de) \w+ días|(?:al|tras) \w+[aei]r",
    cause="porque|ya que|debido a",
    habit=r"automáticamente|siempre|cada|normalmente|por defecto",
    instruction=r"ha(?:ga|z) clic|puls[ae]|abr[ae]|elij?[ae]|elige|seleccion[ae]|vaya a|ve a|toque",
    their_customers=r"(?:sus?|tus?|un|el) (?:cliente|paciente|invitado|asistente|alumno)s?",
    your_account=r"(?:su|tu) (?:suscripción|plan|cuenta|dinero|pago)",
    billing=r"facturas?|pagos?|cargos?|cobros?|iva|impuestos?|recibos?",
    months="enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
    breach=rf"{_SECRET}{_NEAR}{_EXPOSED}|{_EXPOSED}{_NEAR}{_SECRET}|hacke\w+|piratead[oa]|brecha de seguridad"
    rf"|cuenta{_NEAR}(?:comprometida|robada)|(?:accesos?|sesión|sesiones|actividad) (?:sospechos|desconocid)\w+"
    r"|accesos? no autorizados? (?:a|en) (?:mi|nuestra)"
    rf"|(?:alguien|desconocido){_NEAR}(?:entr\w+|accedi\w+|sesión) (?:a|en) (?:mi|nuestra)",
    declines=rf"no (?:quiero|queremos|necesito|necesitamos|hace falta|es necesario) (?:\w+ ){{0,2}}§\w*"
    rf"|no {_PRONOUNS}§(?:[ae][ns]?|[éá]is)|sin §\w*",
    takes_back=r"al final|mejor no|cambi\w+ de (?:opinión|idea)|ignor\w+|olv[ií]d(?:e|en|a|al[oa]|el[oa])"
    r"|déj[ae]n?lo|ya no|no hagan? nada|desha\w+|revert\w+|como (?:antes|estaba)"
    r"|(?:mi|un) error|equivoqué|(?:mi|nuestra) (?:\w+ )?(?:solicitud|petición|mensaje)",
)
