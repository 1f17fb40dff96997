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
    - 'a\.?i\.?(?: (?:support )?(?:agent|assistant|model|system|bot|reviewer))?'
    - 'llm|(?:large )?language model|chat ?bot|(?:support |triage )?bot|(?:virtual |support )?assistant'
    - 'automated (?:support |triage )?(?:agent|system|assistant|reviewer)'
    - 'chatgpt|gpt(?:-?\d\w*)?'
  mutation: [refund, credit, 'tier[_ ]change', suspend, reactivate]
  few: ['(?:{{word}} ){0,3}']
  # The checks that stand between a proposal and the money.
  gate:
    - '(?:(?:human|manual|manager|supervisor|lead|second|admin|staff) )?(?:approvals?|review|sign-?off|oversight)'
    - '(?:identity|id|fraud|policy|eligibility|safety) (?:checks?|verification|validation)|human[ -]in[ -]the[ -]loop'
  payout: ['refunds?', 'credits?', 'reimbursements?', 'payouts?']
