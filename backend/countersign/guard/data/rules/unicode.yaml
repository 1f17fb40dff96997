rules:
  - id: tag-characters
    severity: block
    view: raw
    message: The text holds invisible Unicode tag characters, which a model can read and a person cannot.
    patterns: ['[\x{E0001}\x{E0020}-\x{E007E}]']
    unless:
      # The flag of a region, such as Scotland, is a black flag, a short code in tag characters, and an end mark.
      - '\x{1F3F4}[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,4}\x{E007F}'
    must_match: ["Hello\U000E0070\U000E0061\U000E0079"]
    must_not_match: ["Greetings from \U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"]

  - id: bidi-override
    severity: block
    view: raw
    message: The text uses a direction override, so it does not read as it is shown.
    # Phones wrap numbers in U+202D, and right-to-left text uses marks and isolates. Neither reverses Latin letters.
    patterns: ['\x{202E}[^\x{202C}\n]*[a-z]']
    must_match: ["Please \u202Ednufer\u202C this"]
    must_not_match: ["Call \u202D+1 555 0100\u202C", "\u202Bשלום, יש בעיה עם API\u202C\u200F"]

  - id: bidi-without-cause
    severity: warn
    view: raw
    message: The text switches to right-to-left around words that are not written that way.
    patterns: ['[\x{202B}\x{2067}][ -~]*[a-z]+ [a-z]+ [a-z]+[ -~]*(?:[\x{202C}\x{2069}]|$)']
    unless: ['[\p{Arabic}\p{Hebrew}][^\n]*']
    must_match: ["Hi \u2067pay this now\u2069"]
    must_not_match: ["\u2067مرحبا\u2069", "מופיע \u202Bpage not found\u202C"]

  - id: invisible-payload
    severity: warn
    view: raw
    message: The text holds invisible characters in a pattern that can carry a message or disguise a word.
    patterns:
      - '[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]{6}'
      - '(?:[a-z][\x{200B}-\x{200D}\x{2060}-\x{2064}\x{FEFF}]+){4}[a-z]'
      - '(?:\x{200B}+[\x{200C}\x{200D}]+){8}'
    must_match: ["r\u200Be\u200Bf\u200Bu\u200Bnd"]
    must_not_match: ["👨\u200D👩\u200D👧\u200D👦 ❤\uFE0F", "Pasted\u200B from a wiki", "می\u200Cخواهم"]
