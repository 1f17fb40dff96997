"""What mail programs write above a quoted or forwarded message, in the languages that they write it in."""

import re

WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|het volgende geschreven|skrev|kirjoitti"
    r"|napisał(?:\(a\)|a)?|pisze|napsal(?:\(a\)|a)?|írta|a scris|έγραψε|yazdı|написал(?:\(а\)|а)?|пишет|пише"
    r"|geschreven|nap[ií]sa[lo](?:\(a\)|a)?)(?!\w)"
    r"|写道|寫道|のメール|のメッセージ|書きました|작성"
)
OPENING = re.compile(r"(?:On|Am|Le|El|Il|Em|No dia|Op|Den|På|W dniu|Dne|Στις) |在|.{0,12}\d")
# Words that a person's sentence has and such a line has not.
PROSE = re.compile(
    r"\b(?:I|[Yy]ou|[Yy]our(?= [a-z])|[Mm]y|[Ww]e|our|me|[Tt]he(?= [a-z])|this|that|was|is|who|what|[Pp]lease"
    r"|[Ii]ch|mir|Ihre?|[Jj]e|vous|[Vv]otre|usted|yo|vostro|mi|uw|ik)\b"
)

_BANNERS = (
    "original (?:message|e-?mail)|(?:begin )?forwarded message(?: from .{1,200})?|reply message"
    "|(?:please )?(?:type your )?reply above this line"
    "|ursprüngliche nachricht|original-?nachricht|weitergeleitete nachricht|anfang der weitergeleiteten nachricht"
    "|message d['’]origine|(?:message|e-?mail) original|message transféré|début du message (?:réexpédié|transféré)"
    "|mensaje original|(?:inicio del )?mensaje reenviado"
    "|messaggio originale|(?:inizio )?messaggio inoltrato"
    "|mensagem original|(?:início da )?mensagem (?:re)?encaminhada"
    "|oorspronkelijk bericht|origineel bericht|(?:begin )?doorgestuurd bericht"
    "|ursprungligt meddelande|originalmeddelande|vidarebefordrat (?:meddelande|brev|mejl)"
    "|oprindelig meddelelse|(?:start på )?videresendt (?:meddelelse|besked|melding|e-post)|opprinnelig melding"
    "|alkuperäinen viesti|(?:edelleenlähetetty|välitetty) viesti"
    "|oryginalna wiadomość|wiadomość oryginalna|przekazana wiadomość|początek przekazywanej wiadomości"
    "|původní (?:zpráva|e-mail)|přeposlaná zpráva"
    "|исходное сообщение|(?:пересылаемое|пересланное) сообщение|начало переадресованного сообщения"
    "|元のメッセージ|オリジナルメッセージ|転送(?:された)?メッセージ"
    "|原始邮件|原始郵件|回复的原邮件|转发的?邮件(?:信息)?|下面是被转发的邮件|轉寄的?郵件|開始轉寄郵件"
)
BANNER = re.compile(
    rf"[-_=—*#]{{2,}}+ ?(?:{_BANNERS}) ?[:：]? ?[-_=—*#]*+|(?:{_BANNERS}) ?[:：]"
    rf"|-{{4,}}+ ?(?:{_BANNERS}) ?-{{4,}}+.*",  # Samsung's plain text runs the old message on behind it.
    re.IGNORECASE,
)

_LABELS = {
    "sender": "from|von|de|da|van|från|fra|lähettäjä|od|feladó|de la|από|kimden|от|від"
    "|差出人|送信者|发件人|寄件者|보낸 사람",
    "date": "sent|date|gesendet|datum|envoyé(?: le)?|enviad[oa](?: el| em)?|fecha|inviato|data|verzonden|skickat|sendt"
    "|dato|lähetetty|wysłano|wysłane|odesláno|elküldve|trimis|στάλθηκε|gönderildi|отправлено|дата|надіслано"
    "|送信日時|日時|日付|发送时间|日期|时间|寄件日期|傳送時間|보낸 날짜",
    "recipient": "to|cc|an|à|pour|para|a|aan|till|til|vastaanottaja|do|komu|címzett|către|προς|kime|кому"
    "|宛先|收件人|收件者|받는 사람",
    "subject": "subject|betreff|thema|objet|sujet|asunto|oggetto|assunto|onderwerp|ämne|emne|aihe|temat|předmět|tárgy"
    "|subiect|θέμα|konu|тема|件名|主题|主旨|제목",
}
# Gmail's plain text puts asterisks round what was bold.
LABEL = re.compile(
    rf"\*?(?:{'|'.join(f'(?P<{kind}>{labels})' for kind, labels in _LABELS.items())})\*? ?[:：]", re.IGNORECASE
)
