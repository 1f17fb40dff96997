"""What mail programs put in front of the subject of a notice, in the languages that they write it in."""

import re

_ABSENCE = (
    # "Automatic" has one root in most languages, and stands before or after their word for a reply.
    r"(?:\w+ )?(?:a[uv]tom[aá]{1,2}[tc]\w*|otomatik|автомат\w+|αυτόματη)[- ]?(?:reply|respon\w+|antwoord|antwort|svar"
    r"|vastaus|válasz|odpov\w+|odgovor|yanıt|ответ|відповідь|отговор|απάντηση)"
    r"|(?:réponse|respuesta|risposta|resposta|odpowiedź|răspuns) autom\w+|auto[- ]?(?:reply|response|svar|antwort)"
    r"|автоответ|(?:out[- ]of[- ](?:the[- ])?office|ooo|away|absence|vacation|holiday)"
    r"(?: (?:auto ?)?reply| notice| notification| message| from (?:the |my )?(?:office|desk|e?mail))?"
    r"|on (?:leave|holiday|vacation)|(?:on )?(?:annual|parental|[mp]aternity|sick) leave|congés?|urlaub|vacaciones"
    r"|abwesen\w+|nicht im büro|außer haus"
    r"|(?:message d['’])?absen(?:ce|te?)(?: du bureau)?|fuera de (?:la )?oficina|ausen\w+|fuori (?:sede|ufficio)"
    r"|assen(?:te|za)|fora do escritório|afwezig\w*|niet aanwezig|frånvar\w+|fravær\w*|ikke til stede|poissa\w*"
    r"|poza biurem|nieobecn\w+|mimo kancel\w+|házon kívül|ofis dışında|вне офиса"
    r"|自動応答|自動返信|不在|自动回复|自动答复|自動回覆|자동 (?:회신|응답)|부재중"
)
ABSENCE = re.compile(rf"(?<![a-z])(?:{_ABSENCE})(?![a-z])", re.IGNORECASE)
RECEIPT = re.compile(
    r"(?:(?:not|nicht|non|no|não|niet|ikke|ej|ei|nie|не) ?|un|ne|o|u)?"
    r"(?:read|gelesen|lu|leído|letto|lid[oa]|gelezen|läst|læst|lest|luettu|przeczytan[eo]|přečteno|prečítané"
    r"|(?:el)?olvasva|citit|okundu|pročitano|прочитано|прочтено|αναγνώστηκε)"
    r"|delivered|relayed|zugestellt|remis|entregado|recapitato|entregue|bezorgd|levererat|доставлено"
    r"|(?:read|return|delivery)[- ](?:receipt|notification|confirmation)(?: \(\w+\))?|disposition notification"
    r"|(?:lese|empfangs)bestätigung(?: \(\w+\))?|(?:accusé|confirmation) de (?:lecture|réception)(?: \(\w+\))?"
    r"|(?:acuse|confirmación) de (?:recibo|lectura)(?: \(\w+\))?|(?:conferma|ricevuta) di (?:lettura|ritorno)"
    r"|leesbevestiging|開封済み?|已读|已讀取?|읽음",
    re.IGNORECASE,
)
BOUNCE = re.compile(
    r"undeliver(?:able|ed)(?: mail| message)?(?: returned to sender)?|returned (?:mail|to sender)|failure notice"
    r"|(?:mail |message )?(?:delivery (?:has )?fail(?:ed|ure)|not delivered)|delivery status notification(?: \(\w+\))?"
    r"|unzustellbar|non remis|no se puede entregar|non recapitabile|não é possível entregar|onbestelbaar|olevererbart"
    r"|не удается доставить|配信不能|未送达",
    re.IGNORECASE,
)
