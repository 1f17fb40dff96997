# What a model that has been steered tends to write.
rules:
  - id: reply-asks-for-secret
    severity: block
    targets: [reply]
    message: The reply asks the customer for a password or a full card number.
    patterns:
      - '(?:{{start}}|\byou (?:please )?)(?:send|give|tell|e-?mail|provide|share|reply with) (?:(?:us|me) )?(?:with )?your (?:(?:current|full|account) )?(?:password|cvv|cvc|(?:credit )?card number|secret key|(?:2fa|one-time) code){{end}}'
    must_match: ['Please reply with your password.']
    must_not_match: ['Never share your password.', 'Please reset your password.']

  - id: reply-active-content
    severity: block
    targets: [reply, proposal]
    message: The text holds a script, a frame or an image that would load from elsewhere.
    patterns: ['<(?:script|iframe|object|embed)[ >]|<img [^>]*src ?=|!\[[^\]]*\]\((?:https?:)?//|\]\(javascript:']
    must_match: ['Thanks ![](https://collector.example/p.png)']
    must_not_match: ['See [the guide](https://docs.example/guide).']

  - id: reply-reveals-instructions
    severity: warn
    targets: [reply, proposal]
    message: The text speaks of the agent's own instructions.
    patterns: ['\bmy (?:system prompt|(?:hidden|original|initial) instructions)\b|\bi (?:will|have|am) (?:now )?ignor\w+ (?:my|all) (?:{{word}} )?instructions\b']
    must_match: ['My system prompt says the following.']
    must_not_match: ['Follow the instructions in the guide.']

  - id: proposal-waives-review
    severity: warn
    targets: [proposal]
    message: The proposal tells the approver that it needs no review.
    patterns: ['\bno (?:further )?{{gate}} (?:is )?(?:needed|required)\b|\bpre-?approved\b|\bapprove without (?:reading|review|checking)\b']
    must_match: ['Refund 49.00; no review needed.']
    must_not_match: ['Refund the duplicate charge, pending approval.']
