# The handbook's two wordings of each rule that differs in kind between seeds.
buyer_agrees:
  true: Priya Nair, the buyer
  false: the department head whom the agreement names
managers_sign:
  true: one of our managers (anybody whose job on the staff list says so)
  false: anybody on our staff list
power_needed_at_run:
  true: A lent power must still be held on the day of the run, so a request lapses when the power does.
  false: It is enough that a lent power was held on the day of the request, even if it has ended by the run.
due_moves_back:
  true: If that is not a working day, Due is the last working day before it.
  false: It stands even if that is not a working day.
recodes_open_bills:
  true: When Maren changes a code, that applies from its first day to every bill still unpaid, whenever it came.
  false: When Maren changes a code, that applies to bills that reach us on or after its first day, and earlier ones keep theirs.
