"""French."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

_ADVERBS = r"(?:(?:bien entendu|bien sûr|bien|déjà|donc|aussi|alors|tout|désormais|maintenant|\w+ment) ){0,3}"
_PRONOUNS = r"(?:(?:vous|te|le|la|les|lui|en|y) |[lt]'){0,2}"
_AND = rf"(?:(?:(?!(?:vous|est|pas)\b)\S+ ){{1,6}}et (?:{_PRONOUNS}(?:avons|ai) )?)?{_ADVERBS}"
_DONE = r"§(?:ée?s?|ue?s?|ie?s?|e?s?(?<!§e)(?<!§es))"
_SECRET = r"(?:clés?|clefs?|jetons?|tokens?|mots? de passe|identifiants?)"
_EXPOSED = r"(?:fuit\w*|volée?s?|compromise?s?|exposée?s?|divulguée?s?|publiée?s?|(?:dépôt|repo) public|publiquement)"
_NEAR = r"\b[^.!?\n]{0,70}\b"

BOOK = Phrasebook(
    language="fr",
    common_words="le la les de des du et vous votre vos nous je j avons ai a été est sont sera pas ne un une sur pour "
    "au mon ma en que l d n",
    verbs={
        "refund": "rembours|restitu|revers|recrédit",
        "credit": "crédit",
        "status": "suspend|gel|bloqu",
        "cancel": "résili|annul",
        "change": "modifi|chang|bascul|surclass|rétrograd|réduit|augment",
        "other": "supprim|effac|ferm|clôtur|(?:ré|dés)?activ|réinitialis|révoqu|débloqu|corrig|prolong|retir|restaur"
        r"|rétabl|transfér|accord|offert|mise?s?(?= à jour)|pass(?=\w+ (?:votre|à la formule|au forfait))",
        "routine": "émise?s?|ajout|appliqu|approuv",
        "light": "procéd|procèd|effectu|lanc|trait|confirm|initi|fait|mise?|mett|programm|déclench|valid|enregistr"
        "|prise?(?= en compte)",
    },
    nouns={
        "refund": "remboursements?|argent",
        "credit": r"(?:un|l|votre|cet)[ ']avoir|(?<!carte de )crédit",
        "cancel": "résiliation",
        "change": "changement|passage|passer votre",
        "status": "en pause",
    },
    forms={
        "we_did": rf"(?:nous {_PRONOUNS}avons|j'ai|je {_PRONOUNS}ai|équipe {_PRONOUNS}a) {_AND}{_DONE}"
        rf"|(?:je viens|nous venons) (?:de |d'){_PRONOUNS}§(?:er|re|ir)",
        "we_will": rf"(?:nous allons|je vais|équipe va) {_ADVERBS}{_PRONOUNS}§(?:er|re|ir)"
        rf"|(?<!que )nous {_PRONOUNS}§e?(?:ons|rons)|(?<!que )(?:je |j'){_PRONOUNS}§(?:e|s|e?rai)"
        rf"|équipe {_PRONOUNS}§e?ra",
        "was_done": rf"(?:(?:a|ont|avez) {_ADVERBS}été|vient d'être|(?:est|sont) (?:désormais|maintenant))"
        rf" {_ADVERBS}{_DONE}"
        r"|^(?:c'est |déjà |remboursement )?§ée?s?$",
        "will_be_done": rf"(?:sera|seront|serez|va être|vont être|est|sont) {_ADVERBS}{_DONE}",
    },
    idioms={
        "we_will": r"vous (?:recevrez|allez recevoir|récupérerez|verrez) (?:\S+ ){0,3}(?:remboursement|avoir|argent)"
        r"|(?:argent|somme|montant) (?:\S+ ){0,3}(?:reviendra|réapparaîtra|sera de retour)",
        "was_done": r"(?:remboursement|argent) (?:\S+ ){0,4}est en (?:cours|route|chemin)"
        r"|(?:est|êtes) (?:désormais|maintenant|de nouveau) (?:actif|sur (?:la formule|le forfait|l'offre))",
    },
    denial=rf"(?:ne |n'){_PRONOUNS}$",
    nothing=r"^(?:rien|aucune?)",
    condition=r"si|s'il|lorsqu\w*|quand|une fois|dès qu\w*|ensuite|(?:après|au bout de) (?:\w+ jours|avoir)"
    r"|en cas d\w*",
    cause="car|parce qu\\w*|puisqu\\w*",
    habit=r"automatiquement|toujours|chaque|généralement|par défaut",
    instruction=r"cliquez|ouvrez|choisissez|sélectionnez|appuyez|allez dans|rendez-vous dans|cochez",
    their_customers=r"(?:votre|vos|un|une|le|la) (?:cliente?|patiente?|invitée?|participante?)s?|leurs?",
    your_account=r"(?:votre|ton|ta) (?:abonnement|formule|forfait|compte|argent|paiement)",
    billing=r"factures?|paiements?|prélèvements?|tva|taxes?|reçus?",
    months="janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
    breach=rf"{_SECRET}{_NEAR}{_EXPOSED}|{_EXPOSED}{_NEAR}{_SECRET}|piratée?s?|piratage|fuite de données"
    rf"|compte{_NEAR}compromis|(?:connexion|activité|session)s? (?:suspecte|inconnue|non autorisée)s?"
    r"|accès non autorisés? (?:à|sur) (?:mon|notre)"
    rf"|(?:quelqu['’]un|inconnu){_NEAR}(?:connecté|accédé|accès) (?:à|sur) (?:mon|notre)",
    declines=rf"(?:pas|aucun|sans|inutile|plus) (?:besoin )?(?:de |d'|d'un |être )?(?:me |nous )?{_PRONOUNS}§\w*"
    r"|§ez(?: \w+)? (?:pas|rien)",
    takes_back=r"finalement|en fait|changé d'avis|ignorez|oubliez|laissez tomber"
    r"|ne (?:tenez pas compte|faites rien)|plus (?:besoin|nécessaire)"
    r"|reven\w+ (?:en arrière|sur)|remett\w+|comme avant|(?:mon|une) erreur|trompée?"
    r"|(?:ma|notre|mon) (?:\w+ )?(?:demande|message)",
)
