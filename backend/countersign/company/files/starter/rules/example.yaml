# Optional. Your own guard rules, which run beside the built-in ones. A rule must pass its own examples.
#
# rules:
#   - id: legacy-contract
#     severity: warn
#     message: The ticket mentions a legacy contract, whose terms may differ.
#     patterns: ['\blegacy contract\b']
#     must_match: [We are still on a legacy contract.]
#     must_not_match: [Please send me our contract.]
