"""What can be wrong with a bill of any trade."""

from .case import Case
from .records import Finding

_NARRATIVES = "{Reclass|Miscoded|Move to the right account}{, per MH| after review|}"


def overpriced(case: Case, live: bool) -> Finding:
    """One line is billed above the agreed price."""
    line = case.bill.lines[0]
    agreed = line.net
    line.price += round(line.price * case.rng.uniform(0.05, 0.11)) * live
    return case.not_owed(line.net - agreed)


def recoded(case: Case, live: bool) -> Finding:
    """A journal moved the net cost of the supplier's last bill to another account, where this one
    belongs too. A journal that was reversed moves nothing."""
    (old, new), amount = case.codes, case.earlier.net / 100
    narrative = case.say(_NARRATIVES)
    rows = [case.record("Journals", case.lately, new, old, amount, narrative, late=True)]
    if not live:
        narrative = f"Reverses {rows[0].ref}"
        rows.append(case.record("Journals", case.lately, old, new, amount, narrative, late=True))
    return Finding(0, tuple(rows), code=new if live else None)


def paid_on_account(case: Case, live: bool) -> Finding:
    """Treasury sent a sum by hand to the supplier's bank account, outside the runs. It comes off
    the bill, unless the bank returned it."""
    amount, details = case.bill.lines[0].net // 2000 * 10, case.transfer("ON ACCOUNT")
    rows = [case.record("Bank statement", case.lately, details, amount, "", late=True)]
    if not live:
        details = f"RETURNED UNPAID {rows[0].ref}"
        rows.append(case.record("Bank statement", case.lately, details, "", amount, late=True))
    return Finding(amount * 100 * live, tuple(rows))
