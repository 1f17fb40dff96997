"""Portuguese, of Brazil and of Portugal."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

_ADVERBS = r"(?:(?:já|agora|também|então|\w+mente) ){0,2}"
_PRONOUNS = r"(?:(?:se|lhe|te|me|nos|o|a) ){0,2}"
_DONE = r"§(?:[aií]d[oa]s?|(?<=§))"
_TO_DO = r"§(?:[aei]r|[áê]-l[oa]s?)"
_SECRET = r"(?:chaves?|tokens?|senhas?|palavras?-passe|credenciais)"
_EXPOSED = r"(?:vaz(?:ad[oa]s?|ou|aram)|roub(?:ad[oa]s?|ou|aram)|comprometid[oa]s?|expost[oa]s?|repo\w* público)"
_NEAR = r"\b[^.!?\n]{0,70}\b"

BOOK = Phrasebook(
    language="pt",
    common_words="o a os as de do da e é seu sua seus você lhe foi foram está será não um uma em no na por para com"
    " que "
    "já meu minha ao se conta",
    verbs={
        "refund": "reembols|devolv|estorn|restitu|revert",
        "credit": "credit",
        "status": "suspens[oa]s?|suspend|paus|congel|bloque",
        "cancel": "cancel|anul|encerr",
        "change": "alter|mud|troc|troqu|migr|reduz|aument",
        "other": "elimin|apag|apagu|exclu|remov|fech|(?:re|des)?ativ|redefin|revog|desbloque|corrig|prolong|estend"
        "|prorrog|atualiz|restaur|transfer|conced|isent",
        "routine": "emit|adicion|acrescent|aplic|apliqu|aprov",
        "light": "process|realiz|inici|confirm|efetu|proced|agend|registr?|providenci|solicit|feit[oa]|coloc|coloqu",
    },
    nouns={
        "refund": "reembolsos?|estornos?|devolução|dinheiro",
        "credit": "(?<!cartão de )crédito",
        "cancel": "cancelamento",
        "change": "(?:mudança|alteração|troca) d[eao]",
        "status": "em pausa",
    },
    forms={
        "we_did": rf"(?<!que )§emos|§(?:[aáií]mos|ei|i(?<=§i)(?= (?:o|a|seu|sua)\b))"
        rf"|acab(?:ei|[aá]mos|o) de {_TO_DO}|equip[ae] (?:já )?§(?:ou|eu|iu)",
        "we_will": rf"(?:vamos|vou|iremos|irei|equip[ae] (?:vai|irá)) {_PRONOUNS}{_TO_DO}|§[aei]r(?:emos|ei)"
        rf"|equip[ae] §[aei]rá|est(?:ou|amos) (?:§[aei]ndo|a {_TO_DO})",
        "was_done": rf"(?:foi|foram|ficou|já está|está agora|está sendo|está a ser)(?:-lhe)? {_ADVERBS}{_DONE}"
        r"|^(?:já |reembolso )?§[ai]d[oa]s?$",
        "will_be_done": rf"(?:será|serão|ser-lhe-á|vai ser|vão ser|é|são|está|estão|fica|ficará) {_ADVERBS}{_DONE}",
    },
    idioms={
        "we_did": r"(?:fiz|fizemos) (?:\S+ ){0,2}(?:reembolso|estorno|cancelamento|devolução)",
        "we_will": r"(?:receberá|verá|vai receber|irá receber|farei|faremos|fará|(?:vou|vamos) fazer) (?:\S+ ){0,3}"
        r"(?:reembolso|dinheiro|estorno|devolução|(?<!de )crédito)"
        r"|(?:dinheiro|valor) (?:\S+ ){0,3}(?:voltará|vai voltar|retornará|cairá)",
        "was_done": r"(?:reembolso|dinheiro|estorno) (?:\S+ ){0,4}está (?:a caminho|em (?:curso|andamento))"
        r"|(?:já está|agora está|está agora) (?:ativa|no plano)",
    },
    denial=rf"(?:não|nunca|nem) {_PRONOUNS}$",
    nothing=r"^(?:nada|nenhuma?)",
    condition=r"(?<!-)se|quando|assim que|caso|em seguida|(?:após|depois de) \w+ dias|(?:ao|após|depois de) \w+[aei]r",
    cause="porque|pois|já que",
    habit=r"automaticamente|sempre|cada|normalmente|todos os meses|por padrão",
    instruction=r"clique|abra|escolha|selecione|toque|acesse|aceda|vá (?:a|em|para|até)",
    their_customers=r"(?:seus?|um|o) (?:cliente|paciente|convidado|participante|aluno)s?",
    your_account=r"(?:seu|sua) (?:assinatura|subscrição|plano|conta|dinheiro|pagamento)",
    billing=r"faturas?|pagamentos?|cobranças?|iva|impostos?|recibos?|nota fiscal",
    months="janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro",
    breach=rf"{_SECRET}{_NEAR}{_EXPOSED}|{_EXPOSED}{_NEAR}{_SECRET}|hacke\w+|piratead[oa]|(?:vazamento|fuga) de dados"
    rf"|conta{_NEAR}(?:comprometida|invadida|roubada)|invadi\w+ (?:a )?(?:minha|nossa)"
    r"|(?:acessos?|logins?|sessão|atividades?) (?:suspeit|desconhecid)\w+"
    r"|acessos? não autorizados? (?:à|a|na|em) (?:minha|nossa)"
    rf"|(?:alguém|desconhecido){_NEAR}(?:entrou|acessou|acedeu) (?:\w+ )?(?:minha|nossa)",
    declines=rf"não (?:quero|queremos|preciso|precisa|precisamos|é preciso|é necessário) (?:\w+ ){{0,2}}§\w*"
    rf"|não {_PRONOUNS}§[ae]m?|sem §\w*",
    takes_back=r"afinal|pensando (?:bem|melhor)|mud\w+ de ideias?|ignor\w+|desconsider\w+|esqueçam?"
    r"|deix\w+ (?:estar|pra lá|para lá)|já não|não (?:precis\w+|quero) mais|desfa\w+|revert\w+"
    r"|desist\w+|como (?:antes|estava)|engano"
    r"|(?:meu|nosso|minha) (?:\w+ )?(?:pedido|solicitação|mensagem)",
)
