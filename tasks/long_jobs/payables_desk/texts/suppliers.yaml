# What suppliers write.
contest:
  - subject: Short approval of $number
    text: |
      Dear Sir or Madam,

      Your portal shows that our charge for $service on $date has been disallowed. We do not accept the deduction, and require you to state the sum that you now intend to pay.

      Yours faithfully,
      $contact
  - subject: $number??
    text: "Robin - you've docked us for $date. We were there. Put it back. $first"
  - subject: About our invoice, a misunderstanding
    text: |
      Dear Robin, excuse my English. In the portal I see less money for $number. It is for $service, I think? My colleague assures me he has made it on $date, and he is very honest person. Kindly correct.

      With respect, $contact
  - subject: sorry to be a nuisance
    text: |
      Hello Robin, I do hate writing these, and we've always got on so well with Alderwick, my mother used to swear by your teacakes, but I was going down the portal last night and $number seems to have lost the line for $date. It's in our diary in ink. I really can't agree to its coming off.

      $first
  - subject: "Fwd: Alderwick"
    text: |
      Robin, see below from my director. $first

      > They have struck $service off $number. Tell them that we dispute it. The van's
      > tracker had us in their street on $date, and that should be good enough.
  - subject: message for accounts
    text: "hi this is $contact at $firm I am driving but invoice $number you have taken off the job on $date and we are not having that we definitely did it please sort it out"
  - subject: New price list to follow
    text: "Robin, there will be a new price list some time next year.\n\n$contact\n\nP.S. What has happened to $number? The item dated $date has been knocked off, and we object."
  - subject: Query 1 of 1
    text: "Reference: $number\nItem: $service, $date\nYour position: not payable\nOur position: payable in full\n\nPlease respond.\nCredit control, $firm"
contest_again:
  - subject: "$number: second notice"
    text: |
      Dear Sir or Madam,

      We enclose our signed record, which we consider to put the matter of $date beyond argument. Unless the charge is restored we shall add statutory interest.

      Yours faithfully,
      $contact
  - subject: Proof
    text: "Sheet attached. Signed by your side. Now pay $number properly or we stop supply. $first"
  - subject: I found the paper
    text: |
      Dear Robin, I write again for $number. I was searching in all our vans and now I have document with signature, please look in attachment. I hope that like this the money for $service comes back.

      With respect, $contact
  - subject: me again, I'm afraid
    text: |
      Robin, I've had the whole filing cabinet out, and found a pair of glasses I lost in 2019, and also the attached, which I do think shows we're right about $number. I must ask you again to reinstate the line. I'd hate it to go to the solicitors.

      $first
  - subject: "Fwd: Fwd: sheet you wanted"
    text: |
      We still contest your deduction from $number. Over to you.

      > $first, this is the only Alderwick sheet I can find. Should do it.
      > Dispatch
  - subject: Statement and other matters
    text: |
      Robin, our office will be closed for stocktaking one afternoon next month.

      $contact

      P.S. We have not given up on $number. The job sheet is attached, and we expect the deduction to be reversed.
  - subject: message for accounts
    text: "it's $contact again about $number I have got the office to attach the sheet so you can see for yourself and I want that money back on by tonight thank you"
  - subject: Escalation
    text: "Reference: $number\nStage: second\nEnclosed: one job sheet\nRemedy sought: reversal of your deduction, failing which the account goes on stop\n\nCredit control, $firm"
late_credit:
  - subject: Credit note against $number
    text: "Dear Robin,\n\nAn internal review has found in your favour. Please treat this message as our credit note for $amount, VAT included, against the above invoice. It is in addition to anything else that you are deducting.\n\n$contact"
  - subject: before you pay
    text: "Robin - boss says take a further $amount off $number, all in, for the hassle last winter. $first"
  - subject: "Fwd: loyalty scheme"
    text: "Only just seen this, sorry. $first\n\n> From: Head office\n> Alderwick qualified for this year's bonus. They may deduct $amount, inclusive of VAT,\n> from $number, on top of any other adjustment."
  - subject: Have a good weekend
    text: "Hello Robin, nothing much from us, the new phones are in at last.\n\n$first\n\nP.S. Nearly forgot why I wrote. We found an old overpayment of yours, $amount, so please send that much less on $number."
new_bank:
  - subject: Change of bank, $number
    text: "Dear Sir or Madam,\n\nFollowing a review of our treasury arrangements, this and all later invoices are payable to the account $account. You may verify this with me on $phone.\n\nYours faithfully,\n$contact"
  - subject: new bank
    text: "Robin - old account's closing. Use $account from now, $number included. Ring $phone if you need to. $first"
  - subject: "Fwd: bank migration"
    text: "Robin, this affects $number. My direct line is $phone. $first\n\n> From: Finance\n> Please tell all customers that our account is now $account."
  - subject: Our bank is different now
    text: "Dear Robin, the branch in our town they have closed, so we went to another bank. Telephone $phone if something is not clear. For $number please send already on new account, it is $account.\n\nWith respect, $contact"
taken_over:
  - subject: "{two firms, one letterhead|we bought them}"
    text: "Robin - $alias is us now. Bought it, lock stock. Any deal you had with them, you have with $firm. $first"
  - subject: Small change in our company
    text: "Dear Robin, since this month we are joined together with $alias, and their name will not be used more. All what they promised to you is valid also with us.\n\nWith respect, $contact"
  - subject: message for accounts
    text: "hi it's $contact at $firm just so you know we have taken on everything $alias did for you and anything they shook hands on still goes thanks bye"
  - subject: Notice of novation
    text: "Outgoing party: $alias\nIncoming party: $firm\nScope: your whole account, with all concessions granted on it\n\nNo reply is needed."
  - subject: An announcement from $firm
    text: "Dear Customer,\n\nWe have acquired the business of $alias, and will honour every contract and undertaking that it gave you. Invoices come in our name from now on.\n\n$contact"
  - subject: Hello from your new contact
    text: "Hi Robin, you'll have been used to dealing with $alias. They've retired to Portugal, lucky things, and passed the whole book to us, promises and all. Same faces, same dog in the office.\n\n$first"
  - subject: Holiday opening, and some news
    text: "Our office keeps its usual hours over the next bank holiday.\n\n$contact, $firm\n\nP.S. In case you missed it, we are the successors to $alias on your account. Whatever they had agreed with you, we stand by."
  - subject: "Fwd: completion"
    text: "For your records. $first\n\n> From: Our solicitors\n> The transfer completed today. The rights and obligations of $alias towards\n> Alderwick Foods have passed to $firm."
renamed:
  - Registered in England. Formerly $alias Ltd.
  - New name, same people. You knew us as $alias.
  - Cheques made out to $alias, our previous name, can no longer be accepted.
  - We traded as $alias until this spring. Our VAT number is unchanged.
owned:
  - The Supplier is owned by $alias, which may negotiate for it and has no other dealings with the Customer.
  - $alias, the Supplier's parent, speaks for it on commercial matters, and supplies the Customer through it alone.
  - Account reviews are held with $alias, of whose companies only the Supplier serves the Customer.
  - The Supplier is the one subsidiary through which $alias trades with the Customer, and is bound by what its parent agrees.
# None of these bears on any bill, or wants an answer.
circular:
  - subject: Our opening hours
    text: "Dear Sir or Madam,\n\nOur accounts office now closes at four on Fridays. No reply is needed.\n\nYours faithfully,\n$contact"
  - subject: portal
    text: "Robin - couldn't log in to your portal. Can now. Caps lock. Ignore my voicemail. $first"
  - subject: "Fwd: awards night"
    text: "We had to show somebody! $first\n\n> $firm has been shortlisted for regional supplier of the year.\n> Tables are $amount a head."
  - subject: A small thanks
    text: "Dear Robin, I want only to say that last payment arrived well and in time. Not every customer is like this. You don't must answer.\n\nWith respect, $contact"
  - subject: nothing important
    text: "Hello Robin, I thought for an awful moment that we'd undercharged somebody by $amount, and I was up half the night, but it wasn't Alderwick at all, it was a garden centre. So that's all right, and I don't know why I'm telling you.\n\n$first"
  - subject: message for accounts
    text: "hi it's $contact at $firm if you had a missed call from me it was my pocket nothing wrong at our end bye"
  - subject: Paperless statements
    text: "Robin, we are giving up posted statements, to save the trees.\n\n$contact\n\nP.S. I see that you never had them by post, so for you nothing changes."
  - subject: Sponsored walk
    text: "Dear all,\n\nThank you to the customers who cheered us round the reservoir. We raised $amount and lost only one member of staff, briefly.\n\n$contact"
  - subject: Privacy notice
    text: "Dear Customer,\n\nWe have revised our privacy notice, chiefly by numbering the paragraphs. It has no effect on prices or payment.\n\n$contact, $firm"
  - subject: away next week
    text: "Robin - off to Tenerife. Office has the same number and knows everything I do. $first"
