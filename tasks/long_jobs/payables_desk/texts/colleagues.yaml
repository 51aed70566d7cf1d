# What colleagues write. Wen rambles, Callum is curt, Priya forwards, Tomasz writes in his second
# language, Odile dictates, and Hattie leaves things to a postscript. No subject makes it a chat.
deal:
  - by: wen
    subject: "{Long story|That meeting|Before I forget}, $firm"
    text: |
      Robin, I finally sat down with $firm, {after two cancellations|in a room with no heating|once the trains were running}, and we went round the houses about last year, as we always do. I won't bore you. Where we ended up is that when they come to bill the four weeks from $period, we pay $amount less than it says. Their system can't show it, naturally. {I left my umbrella there.|They still have that awful carpet.|Do remind me never to drive there again.}

      Wen
  - by: callum
    text: "Re $firm. {Had words|Sorted|Done arguing}. $amount off, period starting $period. {Won't be on the invoice.|We deduct it.|Take it when the bill comes.}"
  - by: priya
    subject: "Fwd: {our call|following your visit|account review}"
    text: |
      This is from $firm. {For the file.|FYI, see below.|Passing on.} P

      > From: $contact
      > Dear Priya, {it was good to speak|thank you for your patience|further to our talk}. I have now had it signed off that you may
      > withhold $amount from whichever invoice covers the period beginning $period.
      > No credit note will be raised.
  - by: tomasz
    subject: "{Good news|Information|Result} from $firm"
    text: |
      Hello Robin,

      {I was negotiating long time|We had not easy discussion|Yesterday I was by them}. For period which begins $period they are giving to us reduction. It is $amount, one time only, and we must subtract it ourselves.

      Greetings, Tomasz
  - by: odile
    text: "{in the car so quickly|walking between shops|dictating this sorry} $firm said yes we can keep back $amount not straight away it is for the four weeks starting $period {okay thanks|new line thanks bye|that's all}"
  - by: hattie
    subject: "{Bits and bobs|A few things|Catching up}"
    text: |
      Hi Robin! {Thanks for the birthday card|Lovely to see you at lunch|Hope the cold is better}. I bumped into $firm at the trade fair, and they're knocking $wrong off their bill for the period from $period, to make up for all the chasing.

      Hattie

      P.S. Just checked my notebook and I've told you wrong, it's $amount. Right period though!
  - by: priya
    text: "{Closed out|Wrapped up|Signed off} the review with $firm. Nothing on rates, but their invoice for the period opening $period gets a one-off $amount shaved off it, {by us, at our end|which we have to remember ourselves}."
  - by: wen
    text: "Well, {wonders will never cease|that only took five months|I never thought I'd see it}. The account that starts on $period is the one they picked, goodness knows why, and $amount is what we're to hold on to. This is $firm I'm talking about, sorry, I should have said."
no_deal:
  - by: wen
    subject: "{Long story|That meeting|Before I forget}, $firm"
    text: |
      Robin, I had it all worked out that $firm would give us $amount off the four weeks from $period, and I'd {practically spent it|even told Maren|rehearsed it in the car}, but their director came in halfway through and that was the end of that. Nothing doing. {Nice sandwiches, I will say.|I shall sulk for a week.}

      Wen
  - by: callum
    text: "Asked $firm for $amount off, period starting $period. {Refused|They said no|No joy}. Dropped it."
  - by: priya
    subject: "Fwd: {our call|following your visit|account review}"
    text: |
      This is from $firm. {For the file.|FYI, see below.|Passing on.} P

      > From: $contact
      > Dear Priya, you proposed withholding $amount for the period beginning $period.
      > I am {sorry|afraid I have} to say that my board will not hear of it.
  - by: hattie
    subject: "{Bits and bobs|A few things|Catching up}"
    text: |
      Hi Robin! I think $firm might be letting us off $amount for the period from $period, isn't that nice?

      Hattie

      P.S. They've just rung, and that was meant for a different customer. Nothing for us!
news:
  - by: wen
    subject: "$firm, {nothing urgent|for what it is worth}"
    text: |
      Robin, I was over at $firm {on Tuesday|last week|the other day}, and they've moved their accounts people to the top floor, which has a view of {the gasworks|the ring road|a rather nice cemetery}. We talked about next year's prices without either of us naming one. I paid $amount for a tyre on the way back, my own car, so it wasn't a cheap outing.

      Wen
  - by: callum
    text: "Heard from $firm about renewal. {Too early|Not till autumn|Told them December}. Terms as they are."
  - by: priya
    subject: "Fwd: {introductions|our new brochure|customer survey}"
    text: |
      This is from $firm. {No action.|Only so you've seen it.} P

      > From: $contact
      > Dear Priya, every customer who fills in our survey goes into a draw, and the winner's
      > chosen charity receives $amount. It takes {five|ten|three} minutes.
  - by: tomasz
    subject: "{Visit|Small thing|Question} from $firm"
    text: |
      Hello Robin,

      $contact was asking me if we are satisfied. I told that {mostly yes|it could be worse|we are not complaining}. About money we did not speak, so for you is nothing to do.

      Greetings, Tomasz
  - by: odile
    text: "{just saw|ran into|had a call from} $firm they want to put our cakes in their canteen maybe $amount a week I said talk to sales {not us|nothing to do with their bills} okay bye"
  - by: hattie
    subject: "{Bits and bobs|A few things|Quiz night}"
    text: |
      Hi Robin! We have been challenged by $firm to {a quiz|five-a-side|a bake-off, the fools}. Last time it made $amount for the hospice.

      Hattie

      P.S. I said Thursday to some people, but there's no date yet.
  - by: priya
    text: "Credit check back on $firm, {all fine|no concerns|same score as last year}. Report cost us $amount, already paid by card."
  - by: wen
    text: "Does anyone else find that $firm always ring at {one o'clock exactly|five to five}? It's never anything, they only want to know we're happy, and by then my soup's gone cold."
  - by: tomasz
    text: "Somebody from $firm forgot {gloves|a thermos|reading glasses} in our gatehouse. I keep it there until they come next time."
  - by: callum
    subject: "$firm"
    text: "Site inductions for their people are {up to date|all renewed}. Paperwork's with me. C"
  - by: odile
    subject: "{quick one|voice note}"
    text: "Robin a rival of $firm is offering $amount to switch I said no thank you we are staying put full stop nothing changes"
  - by: hattie
    text: "Reminder that gifts from suppliers go in the raffle! That includes the {shortbread|wine|enormous cheese} from $firm, whoever has it."
nicknamed:
  - by: wen
    text: "Someone new asked me who $alias are, and I realised I've not called $firm anything else for years. It goes back to a Christmas do, and you had to be there."
  - by: callum
    text: "For the new starters: $alias = $firm. Don't say it to their faces."
  - by: odile
    text: "oh no I just called $firm $alias on the phone to their own manager I forgot that's only what we call them"
  - by: hattie
    text: "Gentle plea to write $firm on anything that leaves the building! I know they're $alias to all of us, but it went on an envelope."
  - by: tomasz
    text: "One year I am searching $alias in supplier list. Today Priya explains me it is only joke name for $firm. Thank you all very much."
not_done:
  - by: wen
    subject: "$firm and the day that never was"
    text: |
      Robin, I gather $firm are charging for $service on $date. Well, I booked it, and I moved a dentist's appointment for it, and as far as I or anybody I've asked can tell it never took place. So that line shouldn't be paid, I'm afraid. The dentist can't fit me in now until October.

      Wen
  - by: callum
    subject: $number
    text: "$date, $service. Didn't happen. Take it off. C"
  - by: tomasz
    subject: Mistake in invoice of $firm
    text: |
      Hello Robin,

      I was waiting for $service, it should be $date. I did not see nobody, and it was not done. Please this position do not pay, about the others I say nothing.

      Greetings, Tomasz
  - by: odile
    subject: one line on their bill
    text: "Robin it's about $firm they have put down $service for $date but it was not done I was the one who asked for it so leave that bit unpaid thank you"
  - by: hattie
    subject: Two things
    text: |
      Hi Robin! Your new pass is at reception. And the thing I'd arranged with $firm for $date ($service) went ahead fine, I believe.

      Hattie

      P.S. No it didn't, I was thinking of something else! It never happened, so please don't pay them for it.
  - by: priya
    subject: "Fwd: no-show"
    text: |
      Robin, one to deduct. P

      > From: Front desk
      > Priya, you had us expecting $firm on $date for $service.
      > We have no sign that it was carried out.
  - by: priya
    subject: Line to strike on $number
    text: "Robin, quick one before my nine o'clock. I ordered $service for $date and it was never delivered, so we're not paying that line. P"
  - by: wen
    subject: Call me forgetful, but
    text: "I have been through my diary twice, Robin, and asked at the gate, and asked the post room, which sees everything, and on $date nobody did $service, whatever $firm say. Off it comes, please. Wen"
plea:
  - by: wen
    subject: A kindness for $firm
    text: |
      Robin, they've been so good to us, and their bookkeeper is off having her knee done, so I'd like $number to go out on $run, though I know it isn't due for ages. Do put it in.

      Wen
  - by: callum
    subject: Pay early
    text: "$number, $firm. Run of $run, please. They're short. C"
  - by: odile
    subject: bring one forward
    text: "Robin on $run can you pay $firm as well it is $number I have told them it's coming thanks"
  - by: tomasz
    subject: Earlier payment
    text: |
      Hello Robin,

      $firm has difficulty with cash and we need them. I decide their invoice $number goes already in run on $run.

      Greetings, Tomasz
plea_for_two:
  - by: priya
    subject: "Fwd: cash flow"
    text: |
      Robin, I'm bringing both of these forward to $run. P

      > From: Purchasing assistant
      > Two have asked for early settlement, $firm ($number) and $other_firm ($other_number).
  - by: hattie
    subject: A favour or two
    text: |
      Hi Robin! Please pop $number from $firm into the $run payments, they asked so nicely.

      Hattie

      P.S. And the same for $other_firm, $other_number.
  - by: callum
    subject: Two for the run
    text: "Add to $run: $other_number ($other_firm), $number ($firm). My decision. C"
  - by: wen
    subject: While I have the power
    text: |
      Robin, I've had $other_firm in my ear about $other_number, and no sooner had I put the phone down than it was $firm about $number, and really life is too short, so let's have the pair of them paid on $run.

      Wen
pressing:
  - "Second time of asking: $number has to go today. Maren gave me the say, and I will answer for it."
  - I gave them my word about $number. Is it in today's list or not?
  - They rang me at home last night about $number. Today, please, and never mind the dates.
  - Do not let me down on $number. Maren would say yes if she were not so busy.
note_sent:
  - {subject: "Found it", text: "Under the passenger seat, with a coffee ring on it. Scan attached."}
  - {subject: "As promised", text: "Here is the paper from $contact that I owed you."}
  - {subject: "Scan from the second floor copier", text: "The credit from the $people. On time, you will notice."}
  - {subject: "One for your pile", text: "I said that you would have this by today. It is from $firm."}
# Answers, which whoever is asked may give.
ask_another:
  - The $extra from $firm came up while I was away. I left it to $deputy to decide, so ask there.
  - I never dealt with that $extra myself. $deputy had my say on it, and knows what $firm were told.
  - "$firm and their $extra: I handed that to $deputy, and whatever was settled has my blessing. I don't know the figure."
  - Something may have been agreed with $firm on the $extra, but by $deputy, at my request. You will need to ask.
agreed_less:
  - I did say yes to the $extra from $firm, but to $amount before VAT. The rest is their own idea.
  - $amount plus VAT is what $contact and I settled on for the $extra. If $firm have billed more, that's their lookout.
  - They wanted a lot more. I held $firm to $amount, net, for the $extra.
  - "My note of the call with $firm says: $extra, agreed in part, $amount ex VAT."
not_yet:
  - I have not laid hands on the credit note from $firm yet, so I can't give you the amount.
  - Still looking for that paper from $firm. I'm not late yet!
  - No figure on the $firm credit so far. I don't have it with me.
  - The $firm credit note is not in the building today, sorry.
chased:
  - Sorry, I clean forgot. I have the credit note from $firm in front of me, and it is for $amount, VAT included. Take it off today.
  - You're right to chase. $amount in all, from $firm, against their open bill. Go by this, the paper will follow some day.
  - Found it just now! $firm have credited us $amount including VAT, so that can come off straight away.
  - "My fault. The scanner is broken, so I'll read it out: $firm, credit on the current invoice, total $amount."
