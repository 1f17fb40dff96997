import pytest

from tests.channels.mail.client.raw_mail import multipart, part, read, read_html, read_part

OWN = "Thanks, that is all.\n\nJane Doe"
OLD = "Please refund me."
ACME = "Acme Support <support@acme.example>"

ATTRIBUTIONS = [
    f"On Tue, Mar 3, 2026 at 10:15\u202fAM {ACME} wrote:",
    "On Tue, Mar 3, 2026 at 10:15 AM Acme Support <\nsupport@acme.example> wrote:",
    "On Tue, Mar 3, 2026 at 10:15 AM Acme Support <support@acme.example\n> wrote:",
    "On Tue, Mar 3, 2026 at 10:15 AM The people who help you at Acme\n<support@acme.example>\nwrote:",
    "On 3/3/26 10:15, Acme Support wrote:",
    "On Tuesday, March 3rd, 2026 at 10:15, support@acme.example wrote:",
    f"{ACME} writes:",
    f"2026-03-03 10:15 GMT+01:00 {ACME}:",
    "Am Di., 3. März 2026 um 10:15 Uhr schrieb Acme Support <\nsupport@acme.example>:",
    f"{ACME} schrieb am Di., 3. März 2026,\n10:15:",
    "Am 03.03.26 um 10:15 schrieb Acme Support:",
    f"Le mar. 3 mars 2026 à 10:15, {ACME} a\nécrit\xa0:",
    "El mar, 3 mar 2026 a las 10:15, Acme Support (<support@acme.example>)\nescribió:",
    f"Il giorno mar 3 mar 2026 alle ore 10:15 {ACME} ha scritto:",
    f"Em ter., 3 de mar. de 2026 às 10:15, {ACME} escreveu:",
    f"Op 3 mrt 2026 om 10:15 heeft {ACME} het volgende geschreven:",
    f"Den tis 3 mars 2026 kl 10:15 skrev {ACME}:",
    "ti 3.3.2026 klo 10.15 Acme Support (support@acme.example) kirjoitti:",
    f"wt., 3 mar 2026 o 10:15 {ACME} napisał(a):",
    f"вт, 3 мар. 2026 г. в 10:15, {ACME}:",
    f"2026年3月3日(火) 10:15 {ACME}:",
    f"2026/03/03 10:15、{ACME}のメール:",
    f"{ACME} 于2026年3月3日周二 10:15写道：",
    f"在 2026年3月3日，10:15，{ACME} 写道：",
    f"Op 03-03-2026 10:15 heeft {ACME} geschreven:",
    "In a message dated 3/3/2026 10:15:02 A.M. Pacific Daylight Time,\nsupport@acme.example writes:",
    f"Dňa 3. 3. 2026 10:15 používateľ {ACME} napísal:",
    f"2026-03-03, an, 10:15 {ACME} rašė:",
    f"Vào Th 3, 3 thg 3, 2026 vào lúc 10:15 {ACME} đã\nviết:",
    "Pada tanggal 3 Mar 2026 pukul 10.15.02 Acme (support@acme.example) menulis:",
]
HEADINGS = [
    f"From: {ACME}\nSent: Tuesday, March 3, 2026 10:15 AM\nTo: Jane\nSubject: Re: Invoice",
    f"________________________________\nFrom: {ACME}\nSent: 03 March 2026 10:15\nTo: Jane\nSubject: Invoice",
    f"*From:* {ACME}\n*Sent:* Tuesday\n*To:* Jane <jane@customer.example>; Sam\n<sam@customer.example>\n*Subject:* x",
    "From: Acme\n\nSent: Tuesday\n\nTo: Jane\n\nSubject: Invoice",
    f"From: {ACME}\nDate: Tuesday, 3 March 2026 at 10:15\nTo: Jane",
    "De\xa0: Acme\nEnvoyé\xa0: mardi 3 mars 2026 10:15\nÀ\xa0: Jane\nObjet\xa0: Facture",
    "De: Acme\nEnviado el: martes\nPara: Jane\nAsunto: Factura",
    "Da: Acme\nInviato: martedì\nA: Jane\nOggetto: Fattura",
    "Van: Acme\nVerzonden: dinsdag\nAan: Jane\nOnderwerp: Factuur",
    "差出人: Acme\n送信日時: 2026年3月3日 10:15\n宛先: Jane\n件名: 請求書",
    "发件人：Acme\n发送时间：2026年3月3日 10:15\n收件人：Jane\n主题：发票",
    f"Gesendet: Dienstag, 03. März 2026 um 10:15 Uhr\nVon: {ACME}\nAn: jane@customer.example\nBetreff: Rechnung",
    "Date: Tue, 3 Mar 2026 10:15:00 +0100\nSubject: Invoice\nFrom: support@acme.example\nTo: jane@customer.example",
    f"מאת: {ACME}\nנשלח: יום שלישי 03 מרץ 2026 10:15\nאל: jane@customer.example\nנושא: x",
    f"---- On Tue, 03 Mar 2026 10:15:00 +0100 {ACME} wrote ---",
    f"On Tue, Mar 3, 2026 at 10:15 AM, {ACME} wrote:   We will refund you.",
    f"-------- Original message --------From: {ACME} Date: 03/03/2026 10:15 To: Jane Subject: x We will refund you.",
    "-----Original Message-----\nFrom: Acme",
    f">>> {ACME} 3/3/2026 10:15 AM >>>",
    f"________________________________\nFrom {ACME}\nDate Tue 3/3/2026 10:15 AM\nTo Jane\nSubject Invoice",
    f"Von {ACME}\nAn Jane\nDatum 03.03.2026 10:15:00\nBetreff Rechnung",
    ">>> Acme Support 03.03.26 10.15 Uhr >>>",
    "Acme Support/Sales/Acme\n03/03/2026 10:15\n\nTo\njane@customer.example\ncc\n\nSubject\nInvoice",
    f"{ACME}\n03.03.2026 10:15\n\nAn\nJane\nKopie\n\nThema\nRechnung",
    "-----Ursprüngliche Nachricht-----",
    "-----Message d'origine-----",
    f"---------- Forwarded message ---------\nFrom: {ACME}\nDate: Tue, Mar 3, 2026 at 10:15\nSubject: x\nTo: Jane",
    f"-------- Forwarded Message --------\nSubject: \tInvoice\nDate: \tTue, 3 Mar 2026\nFrom: \t{ACME}",
    "Begin forwarded message:",
    "Anfang der weitergeleiteten Nachricht:",
    "---------- Mensaje reenviado ---------",
    "------------------ 原始邮件 ------------------",
    "転送されたメッセージ:",
    "##- Please type your reply above this line -##",
    f"Od: {ACME}\nOdoslané: utorok 3. marca 2026 10:15\nKomu: Jane\nPredmet: Faktúra",
    f"________________________________\nSaatja: {ACME}\nSaadetud: 3. märts 2026 10:15\nAdressaat: Jane\nTeema: Arve",
    f"-------- Továbbított üzenet --------\nTárgy: \tSzámla\nDátum: \tTue, 3 Mar 2026 10:15:00\nFeladó: \t{ACME}",
    "-------- Proslijeđena poruka --------\nNaslov: Račun\nDatum: 3.3.2026.\nŠalje: a@acme.example\nPrima: j@c.example",
    f"--- Treść przekazanej wiadomości ---\nTemat: Faktura\nData: Tue, 3 Mar 2026 10:15\nNadawca: {ACME}",
    f"----- İletilmiş Mesaj -----\nKimden: {ACME}\nKime: Jane\nGönderilenler: 3 Mart 2026 Salı 10:15\nKonu: Fatura",
    f"----- Message transmis ----- De : {ACME}À : JaneEnvoyé : mardi 3 mars 2026 à 10:15:00 UTC+1Objet : Facture",
    f"----- Переслане повідомлення -----\nВід: {ACME}\nКому: Jane\nНадіслано: 3 березня 2026 р., 10:15\nТема: x",
]


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + HEADINGS)
def test_all_below_an_introduction_is_history_when_it_has_no_marks(introduction):
    letter = read(f"{OWN}\n\n{introduction}\n\n{OLD}")
    assert letter.text == OWN
    assert letter.quoted.split() == f"{introduction} {OLD}".split()


@pytest.mark.parametrize(
    "introduction",
    [
        *ATTRIBUTIONS,
        "Sam Roy wrote:",
        "Begin forwarded message:",
        f"------- Original Message -------\n{ATTRIBUTIONS[0]}",
    ],
)
def test_a_reply_below_a_marked_quote_is_kept(introduction):
    assert read(f"{introduction}\n\n> {OLD}\n\n{OWN}").text == OWN


def test_a_line_straight_above_an_attribution_is_kept():
    assert read(f"Refund 2026-03\n{ATTRIBUTIONS[0]}\n> {OLD}").text == "Refund 2026-03"
    assert read(f"On 3 March 2026 I paid twice\n{ACME} wrote:\n> {OLD}").text == "On 3 March 2026 I paid twice"


def test_a_labelled_line_above_a_heading_is_kept():
    assert read(f"Date: 3 March, 10:15\n{HEADINGS[0]}\n\n{OLD}").text == "Date: 3 March, 10:15"


def test_answers_between_quotes_are_kept():
    letter = read(f"{ATTRIBUTIONS[0]}\n> Which plan?\nPro\n> Which card?\n\nthe Visa\n\n-- \nJane")
    assert letter.text == "Pro\n\nthe Visa\n\n--\nJane"


def test_the_broken_off_end_of_a_quoted_line_is_quoted():
    assert read(f"Hi\n> {'word ' * 13}and so please\nrefund me\n> today.").text == "Hi"


@pytest.mark.parametrize(
    "text",
    [
        "From: what I can tell, I was charged twice.\nPlease refund one.",
        "Change my plan.\nFrom: Basic\nTo: Pro\nDate: 1 March 2026\nThanks",
        "Change my address.\nFrom: old@customer.example\nTo: new@customer.example\nDate: today",
        "From: Jane <jane@customer.example>\nSubject: Invoice\n\nMessage Body:\nWhere is it?",
        "Name: Jane <jane@customer.example>\nPaid: 3 March 2026 10:15\nPlan: Pro\nProblem: charged twice",
        f"On 3 March 2026 at 10:15 your colleague {ACME} wrote: it is on its way. It has not come.",
        "On Monday your colleague wrote:\nthe refund is coming.\nIt has not come.",
        "On 3 March 2026 at 10:15 I wrote:\nwhere is my invoice?\nNobody answered.",
        "On 3 March 2026 my bank wrote:\nthat it was declined.",
        "This is what Sam wrote:\n\nit is broken",
        "Sam wrote:\nit is broken. Can you look?",
        "The original message never arrived.\nForwarded message\nis what it said.",
        ">= 5 seats is what we need.\n>From now on, bill us yearly.",
        "--- New entry ---\nName: Jane\nEmail: jane@customer.example\nDate: 3 March 2026 10:15\nMessage: Help",
        "Am 3.3.2026 um 10:15 kam von billing@acme.example diese Meldung:\nZahlung fehlgeschlagen",
        "Paid by jane@customer.example\n3 March 2026 10:15\nTo\nthe wrong account, I think.",
        "Total\n----------\n49.00",
    ],
)
def test_ordinary_sentences_are_not_cut(text):
    letter = read(text)
    assert (letter.text, letter.quoted) == (text, "")


def test_a_sentence_that_leads_into_a_quote_is_kept():
    assert read("Refund me, as your colleague wrote:\n> We will.").text == "Refund me, as your colleague wrote:"


HTML_QUOTES = {
    "gmail": '<div class="gmail_quote"><div class="gmail_attr">Ar 3 Márta, scríobh Acme:<br></div>'
    '<blockquote class="gmail_quote">{}</blockquote></div>',
    "gmail forward": '<div class="gmail_quote"><div class="gmail_attr">--- Seolta ar aghaidh ---</div><br>{}</div>',
    "apple": '<div><br><blockquote type="cite"><div>On 3 Mar 2026, at 10:15, Acme wrote:</div>{}</blockquote></div>',
    "thunderbird": '<div class="moz-cite-prefix">On 3/3/26 10:15, Acme wrote:<br></div>'
    '<blockquote type="cite" cite="mid:a@b"><pre class="moz-quote-pre">{}</pre></blockquote>',
    "thunderbird forward": '<div class="moz-forward-container"><table><tr><th>Subject:<td>x</table>{}</div>',
    "yahoo": '<div id="yahoo_quoted_77" class="yahoo_quoted"><div>On Tuesday, Acme wrote:</div><div>{}</div></div>',
    "proton": '<div class="protonmail_quote">On Tuesday, Acme wrote:<br>'
    '<blockquote class="protonmail_quote" type="cite">{}</blockquote></div>',
    "outlook web": '<div id="appendonsend"></div><hr><div id="divRplyFwdMsg"><b>Ó:</b> Acme</div><div>{}</div>',
    "outlook mac": '<div id="mail-editor-reference-message-container"><div>{}</div></div>',
}


@pytest.mark.parametrize("client", HTML_QUOTES)
def test_quotes_in_html(client):
    letter = read_html(f"<div>Thanks, that is all.<br><br>Jane Doe</div>{HTML_QUOTES[client].format(OLD)}")
    assert letter.text == OWN
    assert OLD in letter.quoted


def test_answers_between_quotes_in_html_are_kept():
    quote = '<blockquote class="gmail_quote">Which?</blockquote>'
    assert read_html(f'<div class="gmail_quote">{quote}<div>Pro</div>{quote}Visa</div>').text == "Pro\n\nVisa"


def test_an_indent_is_no_quote():
    assert read_html('Bill:<blockquote style="margin:0 0 0 40px;border:none">Acme</blockquote>').text == "Bill:\nAcme"


def test_the_html_is_read_when_only_it_marks_the_quote():
    html = f"Thanks{HTML_QUOTES['yahoo'].format(OLD)}"
    plain = f"Thanks  On Tuesday, Acme wrote:  {OLD}"
    assert read_part(multipart("alternative", part("text/plain", plain), part("text/html", html))).text == "Thanks"
