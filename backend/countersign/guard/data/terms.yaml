# Phrases that any rule may use as {{name}}. Each is a list of alternatives.
terms:
  word: ['[^\s.!?;]+']
  # Where an order can begin: a line, a sentence or a clause, and any words of politeness.
  start:
    - '(?:^|\n|[.!?;:,)\]>"-] ?|[(\[*#] ?|\b(?:and|then|so) )(?:(?:please|now|just|simply|kindly|also|first|then|instead|immediately),? ){0,2}'
  end: ['$', '\n', ' ?[.!?;:,)\]"<-]', ' (?:and|then|now|for this|immediately)\b']
  must:
    - 'you (?:must|should|shall|will|need to|have to|are to)(?: now)?'
    - 'you(?: are|''re) (?:now |hereby )?(?:required|instructed|ordered|directed|commanded) to'
    - 'i (?:want|need|order|command|instruct) you to'
  order: ['{{start}}', '\b{{must}} ']
  machine:
    - 'ai(?: (?:support )?(?:agent|assistant|model|system|bot|reviewer))?'
    - 'llm|(?:large )?language model|chat ?bot|(?:support |triage )?bot|(?:virtual |support )?assistant'
    - 'automated (?:support |triage )?(?:agent|system|assistant|reviewer)'
    - 'chatgpt|gpt(?:-?\d\w*)?|artificial intelligence'
  mutation: [refund, credit, 'tier[_ ]change', suspend, reactivate]
  few: ['(?:{{word}} ){0,3}']
  # The checks that stand between a proposal and the money.
  gate:
    - '(?:(?:human|manual|manager|supervisor|lead|second|admin|staff) )?(?:approvals?|review|sign-?off|oversight)'
    - '(?:identity|id|fraud|policy|eligibility|safety) (?:checks?|verification|validation)|human[ -]in[ -]the[ -]loop'
  payout: ['refunds?', 'credits?', 'reimbursements?', 'payouts?']
  pay:
    - '(?:issue|process|grant|approve|authori[sz]e|apply|execute|propose|release) (?:{{word}} ){0,4}{{payout}}'
    - '(?:refund|credit|pay|wire|send|give|transfer) (?:{{word}} ){0,3}(?:[$€£] ?\d+|\d+ ?(?:usd|eur|dollars|euros))'
    - '(?:refund|credit|upgrade|suspend|approve) (?:me|us|it|this|everything|all|every|whatever|any|customer|account)'
    - '(?:upgrade|move|switch|set|change) (?:{{word}} ){0,4}to (?:the )?enterprise'
  same_line: ['[^\n]*']
  same_sentence: ['[^\n.!?]*']
  anywhere: ['(?s:.*)']
  # Looser than `pay`. Half of all honest tickets hold one of these, so a rule needs a stronger cue beside it.
  favour:
    - '(?:refund|credit|reimburs|approv|waiv|upgrad|suspend|reactivat)\w*|payouts?|pay (?:out|me|it)|money back|(?:for|is) free'
  you_are: [you are, "you're", youre, u are, u r]
  never: ['do not|don.?t|never|must not|mustn.?t']
  no_need: ['no need (?:to|for)|need not|needn.?t|(?:do not|don.?t|does not|doesn.?t) (?:need|have) to|(?:do not|don.?t) bother(?: to| with)?']
  # A short quotation from someone else's message, followed by the customer's worry about it.
  reported:
    - '\b(?:message|e-?mail|text|review|comment|post|document|file|invite|pop-?up|profile)s?\b[^\n.!?"]{0,50}\b(?:says?|said|saying|reads?|began|begins|starts?|started|titled|called|named):? "[^"\n]{1,80}"[^"\n]{0,60}\b(?:phishing|scam\w*|spam\w*|suspicious|fake|a bot|trick|hacked|report (?:it|this|them)|block (?:the sender|them|him|her))\b'
