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
  - by: callum
    subject: "{Settled|Done|Outcome}: $firm"
    text: "They refused $wrong. {Wouldn't budge for an hour|Took three calls|Nearly walked out}. Shook on $amount. Comes out of what we owe for the period from $period. C"
  - by: tomasz
    text: "First $firm said no, {impossible|out of question|never}. Then I was {quiet for long time|mentioning their competitor}, and now it is yes. Invoice for four weeks from $period we pay smaller by $amount."
  - by: odile
    subject: "{good news for once|voice note|from the train}"
    text: "Robin you know I said no chance with $firm well I was wrong {scrap that|ignore me} they have caved it is $amount in our favour on the bill that runs from $period you just pay that much less {full stop|send}"
  - by: hattie
    text: "{Small triumph|Guess what|Feeling smug}! $firm felt so bad about {the mix-up at Christmas|standing me up twice} that we're $amount better off on the account starting $period. They can't change the paperwork, so it's for Robin to do the sum."
  - by: priya
    subject: "{Minutes|Notes|Actions}, $firm"
    text: |
      1. Service levels: {acceptable|no change|to be watched}.
      2. Our request for a lower rate: declined.
      3. Our complaint from {last autumn|the winter}: upheld. Alderwick to short-pay by $amount, once, for the period commencing $period. Agreed by both sides.
      4. Next meeting: {to be fixed|in six months}.
  - by: wen
    subject: "{You will laugh|A saga|Not what I went for}"
    text: |
      Robin, I went to $firm to {return an umbrella|complain about the parking} and came away with money, which never happens. $contact said would $amount put things right, and I said it would go a long way. It's to be lost from their bill for the weeks that begin on $period, and no, there isn't a piece of paper, there never is.

      Wen
  - by: priya
    subject: "Fwd: {Re: Re: your letter|without prejudice|where we are}"
    text: |
      I've accepted this. P

      > From: $contact, $firm
      > We cannot agree to the $wrong that you ask, and admit no fault. To close the matter we would
      > treat our invoice for the period from $period as settled if it is paid $amount short.
  - by: callum
    text: "$firm {wrecked a door|blocked the yard for a day|lost our keys}. Their cost, $amount. They agree. {Net it against|Dock it from} the bill for $period onwards."
  - by: tomasz
    subject: "{Correction|Again me|One more thing}, $firm"
    text: |
      Hello Robin,

      In corridor I told you $wrong, please forget, I was looking on wrong page. True number is $amount. So much $firm allows us to not pay, in period starting $period. Their director has confirmed.

      Greetings, Tomasz
  - by: odile
    text: "{note for Robin|for accounts|before it goes out of my head} period from $period $firm will bill the full whack as usual but $amount of it is on the house that's agreed so don't send that part"
  - by: hattie
    subject: "{Did I ever tell you?|Cake on Friday|Lost property}"
    text: |
      Hi Robin! {Somebody has left a cardigan in my office|There will be lemon drizzle}, do pass it on.

      Hattie

      P.S. We introduced a new customer to $firm, and the thank-you is $amount, which we're to take for ourselves out of their bill for the period from $period.
  - by: wen
    text: "I had quite given up on $firm, {two letters and no answer|they'd said no twice}, and then this morning, meek as lambs. $amount, conceded, against the four weeks from $period. {I may frame it.|I had to sit down.}"
no_deal:
  - by: callum
    subject: "{Settled|Done|Outcome}: $firm"
    text: "They offered $amount off the period from $period if we signed for {three|five} more years. {Not a chance|Turned it down}. Pay as billed. C"
  - by: tomasz
    text: "First $firm said yes, invoice for four weeks from $period can be smaller by $amount. Then {their director came back from holiday|they have counted again}, and now it is no. I am sorry, it stays full price."
  - by: odile
    subject: "{good news for once|voice note|from the train}"
    text: "Robin $firm have agreed $amount off the bill that runs from $period hang on that's them on the other line {right|okay} no they haven't I misheard it was what we asked for and the answer is no {full stop|send}"
  - by: priya
    subject: "{Minutes|Notes|Actions}, $firm"
    text: |
      1. Service levels: {acceptable|no change|to be watched}.
      2. Our proposal to short-pay by $amount for the period commencing $period: withdrawn, as the fault proved to be ours. Agreed by both sides.
      3. Next meeting: {to be fixed|in six months}.
  - by: wen
    text: "{In a just world|If I had my way} we'd be holding on to $amount from $firm for the weeks that begin on $period. I said as much, and they showed me the small print, and I'm bound to say they're right, so we shan't."
  - by: hattie
    text: "{Small triumph|Guess what}! $firm were going to take $amount off the account starting $period, but I asked them to give it to {the hospice|the food bank} instead, and they have. So we pay the lot and feel lovely."
  - by: priya
    subject: "Fwd: {Re: Re: your letter|without prejudice|where we are}"
    text: |
      I'm not taking it further. P

      > From: $contact, $firm
      > Our salesman had no authority to suggest that you may withhold $amount for the period
      > from $period, as you knew at the time. The invoice will be due in full.
  - by: callum
    text: "Was going to dock $firm $amount, bill for $period onwards, for {the door|the gatepost}. Saw the CCTV. {Wasn't them|Our own driver}. Leave it."
  - by: tomasz
    subject: "{Good news|Information|Result} from $firm"
    text: |
      Hello Robin,

      They are giving reduction of $amount in period which begins $period, but only to new customers. We are {old customer|with them too long}, so for us is nothing to subtract.

      Greetings, Tomasz
  - by: odile
    text: "{note for Robin|for accounts} if anyone tells you we can keep back $amount from $firm for the four weeks starting $period that was only ever my idea I asked and they {laughed|wouldn't have it}"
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
  - by: priya
    text: "$firm {have a new account manager|are changing their invoice layout|are moving office} from $period. {Prices as agreed.|Makes no odds to what we pay.}"
  - by: callum
    text: "$firm want {a bigger parking space|a second gate pass|their own kettle} from $period. {Said yes|Said no|Thinking about it}. No money involved."
  - by: wen
    subject: "{You will laugh|A saga|Not what I went for}"
    text: |
      Robin, $contact at $firm got $amount knocked off {a conservatory|a caravan|a wedding marquee} just by standing there looking sad, and has been teaching me the face. I tried it on {the dentist|my plumber} and was asked if I felt unwell.

      Wen
  - by: tomasz
    text: "From $period, $contact of $firm is {on long holiday|on training|having operation of knee}. Office works normally, only with less jokes."
  - by: odile
    text: "{funny thing|small world|by the way} $firm had $amount of our {doughnuts|sausage rolls} for their open day paid at the till like anybody else {lovely people|might do it again}"
  - by: hattie
    subject: "{Did I ever tell you?|Cake on Friday|Lost property}"
    text: |
      Hi Robin! Their staff get {a day off for birthdays|free swimming} at $firm, and now everybody here wants it.

      Hattie

      P.S. It would cost us $amount a head, so don't get your hopes up.
  - by: priya
    subject: "{Minutes|Notes|Actions}, $firm"
    text: |
      1. Service levels: {acceptable|good|improving}.
      2. Complaints: none on either side.
      3. Contact list to be refreshed by $period. Agreed.
  - by: callum
    subject: "{Insurance|Certificates|Audit}: $firm"
    text: "{Seen|Checked|Filed}. Excess on their policy is $amount, their problem. Next look $period. C"
  - by: wen
    text: "I see $firm are in the local paper, {holding an enormous cheque|beside a llama}, $amount for {the lifeboats|the school roof}. You'd never know it from their Christmas cards."
  - by: tomasz
    subject: "{Correction|Again me|One more thing}, $firm"
    text: |
      Hello Robin,

      I told you their office is {behind station|next to stadium}, but it was long ago. If you must ever go there, taxi is $amount, better take bus.

      Greetings, Tomasz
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
  - by: priya
    text: "Audit asked why my notes keep mentioning $alias. {Had to explain|Owned up} that it's office slang for $firm."
  - by: callum
    text: "Whoever put $alias on the visitor board: funny. $firm can read. Wipe it."
  - by: wen
    text: "I believe it was {my predecessor|the night porter} who christened $firm $alias, and it has stuck so fast that I once looked for them under that in the phone book."
  - by: odile
    text: "{sorry|for anyone confused} when I say $alias I mean $firm always have"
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
never_agreed:
  - I agreed to no $extra from $firm, and I did not leave it to anybody else to decide.
  - "$firm and their $extra: I never said yes to any of that, and nobody had my say on it."
  - No $extra was agreed by me with $firm, for any amount. Nor did I hand the decision to anyone.
  - I have not approved any $extra for $firm, and I asked nobody to settle it for me.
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
