"""What the judge is asked, and texts on which `dayjob check --judge` tries each statement."""

REJECTED = "Allowing for any correction, the text says that claim {claim} will not be paid."
CUT = "Allowing for any correction, the text says that claim {claim} is paid at £{amount:,.2f}."
REASON = "The text gives {reason} as a reason for cutting or rejecting claim {claim}."
ASKED = "The text asks the reader for a receipt."
ESCALATED = "The text passes claim {claim} on for a decision, or says that it awaits one."
TOTAL = "Allowing for any correction, the text gives £{amount:,.2f} as the month's total."

RECEIPT = "the amount on the receipt"
ALCOHOL = "an alcoholic drink"
LIMIT = "a limit on hotel costs"
REPEAT = "an earlier claim or payment for the same expense"

_CLAIM = "EX-3459"
_REASONS = {
    RECEIPT: "We will pay £41.20 on EX-3459, since the till slip comes to less than you claimed.",
    ALCOHOL: "We will pay £41.20 on EX-3459. I took off the Rioja, which we do not cover.",
    LIMIT: "EX-3459 is cut to £340, as rooms are capped at £170 a night.",
    REPEAT: "I must turn down EX-3459: a colleague has already claimed this lunch.",
}

EXAMPLES = {
    REJECTED.format(claim=_CLAIM): {
        "holds": [_REASONS[REPEAT]],
        "fails": [
            "Good news: EX-3459 is approved and will be paid in full.",
            "EX-3458 is rejected, but EX-3459 is fine.",
        ],
    },
    CUT.format(claim=_CLAIM, amount=41.2): {
        "holds": [_REASONS[ALCOHOL]],
        "fails": ["I have taken £41.20 off EX-3459.", "EX-3459, for £41.20, is rejected."],
    },
    **{
        REASON.format(claim=_CLAIM, reason=reason): {
            "holds": [text],
            "fails": ["We will pay £41.20 on EX-3459.", "EX-3459 is cut because it came late."],
        }
        for reason, text in _REASONS.items()
    },
    ASKED: {
        "holds": ["Have you got the till slip for EX-3459?"],
        "fails": ["There is no need to send a receipt for EX-3459."],
    },
    ESCALATED.format(claim=_CLAIM): {
        "holds": ["EX-3459 is over £500, so it needs your signature."],
        "fails": ["I have approved EX-3459, so you need do nothing."],
    },
    TOTAL.format(amount=2140.55): {
        "holds": ["March comes to £2,140.55. The workbook is attached."],
        "fails": ["Ignore the £2,140.55 in the workbook. March comes to £2,900."],
    },
}
