# What Maren writes. She is exact, and busy.
new_limit:
  - by: maren
    subject: Handbook, section 5
    text: "Robin,\n\nFrom the run of $start, a short payment is reported when the difference is more than $limit. The rest of the section stands.\n\nMaren"
  - by: maren
    subject: After the audit committee
    text: "Robin,\n\nThe committee was mostly concerned with stock, and we escaped lightly. It did settle on $limit as the shortfall above which a bill is reported, in place of the present line. The first run under it is that of $start.\n\nMaren"
  - by: maren
    subject: "Fwd: thresholds"
    text: "Robin, I adopt this as written.\n\nMaren\n\n> From: Internal audit\n> We recommend that, beginning with the payments of $start, the reporting\n> threshold for short-paid invoices become anything over $limit."
  - by: maren
    subject: Month end
    text: "Robin,\n\nThe month-end timetable is as last time.\n\nMaren\n\nP.S. I am moving the line for reporting short payments. Over $limit, report; otherwise do not. That holds for the run on $start and those after it."
new_reviewer:
  - by: maren
    subject: Who hears of short payments
    text: "Robin,\n\n$reviewer takes over the review of short payments with the run of $start. From then on, send those reports there and nowhere else.\n\nMaren"
  - by: maren
    subject: Rotation of duties
    text: "Robin,\n\nThe auditors like duties to change hands now and again. Runs before $start are unaffected. For that one and onwards, read $reviewer where section 5 names who is told of a large difference.\n\nMaren"
  - by: maren
    subject: "Fwd: workload"
    text: "Agreed, and the handbook is amended to match.\n\nMaren\n\n> Maren, we have talked it over, and propose that the short-payment reports go to\n> $reviewer alone, starting on $start."
  - by: maren
    subject: Holiday chart
    text: "Robin,\n\nPlease put your summer dates on the chart when you know them.\n\nMaren\n\nP.S. As of the $start run it is $reviewer who should get your reports of short payments, instead of the present reader."
new_code:
  - by: maren
    subject: Handbook, section 4
    text: "Robin,\n\nWith effect from $start, bills for $work are coded to $code.\n\nMaren"
  - by: maren
    subject: Chart of accounts
    text: "Robin,\n\nThe board pack is being rearranged yet again. Little of it touches you, except that account $code becomes the home of our suppliers of $work. Its first day is $start.\n\nMaren"
  - by: maren
    subject: "Fwd: ledger tidy-up"
    text: "Robin, please treat this as my amendment.\n\nMaren\n\n> From: Management accounts\n> Could payables use $code for $work, starting $start? The old account is a muddle."
  - by: maren
    subject: Stationery order
    text: "Robin,\n\nIf you need anything from the catalogue, the order goes at the end of the month.\n\nMaren\n\nP.S. A change of code, dating from $start: $work moves to $code."
delegation:
  - by: maren
    subject: Cover
    text: "Robin,\n\nI am tied up with the auditors. Up to and including $last, $delegate may bring bills forward in my place, provided that each is billed at no more than $cap.\n\nMaren"
  - by: maren
    subject: Early payments
    text: "Robin,\n\nAnything with an invoice total above $cap still comes to me. At or below that, bill by bill, $delegate can decide to pay early. The arrangement starts now, and its last day is $last.\n\nMaren"
  - by: maren
    subject: "Fwd: may I?"
    text: "Robin, I have said yes, but the ceiling is $cap billed for any one invoice, and the power ends at the close of $last.\n\nMaren\n\n> From: $delegate\n> Maren, could I have a free hand this month to pull payments forward?"
  - by: maren
    subject: Budget week
    text: "Robin,\n\nI shall be hard to find, so $delegate has my authority to advance payments for the rest of the quarter, for single bills that total $cap or less.\n\nMaren\n\nP.S. On reflection, not the quarter. Only until the end of $last."
late_hold:
  - by: maren
    subject: Today's run
    text: "Robin,\n\nPlease take $firm out of today's payments. They will go in the next run.\n\nMaren"
  - by: maren
    subject: Just out of a meeting
    text: "Robin,\n\nI have heard something about the $people that I want to look into, and until I have, I prefer that $contact should not be paid. Hold $number over for one run.\n\nMaren"
  - by: maren
    subject: "Fwd: a request"
    text: "Do as they ask, Robin.\n\nMaren\n\n> From: Legal\n> It would help us if $number, from $firm, missed this week's payment and went in the following one."
  - by: maren
    subject: Cash position
    text: "Robin,\n\nCash is comfortable, and today's list can go as it is.\n\nMaren\n\nP.S. With one exception, for other reasons: $firm must wait for the next run."
