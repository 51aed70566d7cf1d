# What is said at the start of a day. $who speaks, and a supplier goes by its $contact and its
# $people. Every draft must state its facts so that they have one reading.
scene:
  - The huddle is by the kettle, since the meeting room is being painted.
  - People drift past your desk with their coats still on.
  - The morning call starts late, and two people are on mute for most of it.
  - There is a tray of misshapen buns in Finance, which draws a crowd.
  - The fire alarm test has everybody standing in the car park for five minutes.
  - The lift is out, so you climb the stairs with half the building.
  - Maren keeps the stand-up short, and then nobody leaves.
  - The printer has jammed, and a queue has formed behind your chair.
  - You share a table in the canteen before work.
  - The network is slow to come up, so people talk.
allowance:
  - $who had lunch with $contact, who was so mortified about the muddle in the spring that their next bill is to be $amount lighter. It will not show on the paperwork. The lunch itself was dreadful.
  - '"I got $amount out of the $people, by the way," says $who, hunting for a spoon. "$contact. We just knock it off whatever they send next. Has anybody seen the big teapot?"'
  - $who was on hold for forty minutes yesterday and thinks it time well spent, because $contact ended by giving us $amount off the coming invoice, mainly to get off the phone.
  - Somebody asks $who about the golf day. Rained off, apparently, so $contact is letting us keep back the $amount that it would have cost, from the next thing that they bill us.
  - '$who, on the subject of manners: "Now $contact knows how to apologise. No flowers, just told me that we can pay $amount less next time. I said thank you very much."'
  - The $people scraped our gatepost, $who says, and sooner than trouble the insurers $contact has settled for $amount, to be docked from the bill that is on its way.
  - $who let $contact use our name in a brochure, and is rather pleased with the price, which is $amount off their next account. The photograph is of the wrong shop.
halved:
  - $who is cross with $contact, whose boss has stepped in, so we get only half of the money off that was mentioned here the other day.
  - '"I spoke too soon about $contact," $who admits. "That sum I told you we could take off? Split down the middle, in the end. Better than nothing."'
  - It turns out that what $contact offered was to be shared equally with another customer, $who says, so our part is half the figure that you were given.
  - $who has learned not to count chickens. The $people have cut their gesture by fifty per cent, and $contact had the nerve to sound cheerful about it.
taken_back:
  - $who says that the money off from $contact is not happening after all. They are sending a hamper, which nobody wants.
  - '"Forget what I said about $contact being generous," says $who. "I had hold of the wrong end of the stick. There is no allowance."'
  - $who has traded the sum that $contact was letting us off for a better price next year, so none of it comes off now, and thinks that rather clever.
  - The goodwill from the $people lasted about as long as $who expected. $contact has withdrawn the whole reduction, and $who has let it go.
extra:
  - $who gave in to $contact at last over the $extra, though only as far as $amount plus VAT, and only for the coming bill. It was that or miss the train.
  - '"$contact wore me down," says $who. "I said fine, put your $extra on the next one, $amount before VAT and not a penny more. Is that coffee fresh?"'
  - The $people have been pleading poverty again. $who shook hands with $contact on $amount, ex VAT, towards the $extra this time round, and fully expects them to try for more.
  - $who mentions, between two stories about the dog, having said yes to $amount and the VAT when $contact rang about adding their $extra to the next invoice.
  - '$who is feeling soft-hearted: "It is only $amount net, the $extra, and $contact did ask nicely, so I agreed it for the bill that is coming."'
extra_withdrawn:
  - $who has found that $contact made up the reason for that $extra, and has told them that the yes is now a no, all of it.
  - '"I have taken back what I agreed with $contact," says $who, on the way out. "They can whistle for their $extra. Mind the wet floor."'
  - Having read the small print, $who rang the $people last night and cancelled the $extra altogether. $contact took it well.
  - $who no longer stands behind any part of the $extra that $contact wanted, and has let them know, since their side of the bargain never happened.
hold:
  - $who has a meeting coming up with $contact and wants them hungry for it, so they are to see nothing from us on $run. The run after will do.
  - '"Leave $contact out on $run, would you," says $who, not looking up. "They can wait a week, as I had to. Whose is this scarf?"'
  - The $people have still not sent their insurance certificate. $who is making $contact sit out the payments of $run to teach them, and then moves on to the car park.
  - $who thinks that a week's wait will do $contact good, and says to skip them when the money goes on $run. Then there is a long story about a wedding.
  - '$who, buttering toast: "No money for $contact on $run, incidentally. Following week. It is a point of principle."'
hold_lifted:
  - $who has made it up with $contact, who can have their money at the usual time after all.
  - '"I was in a temper about $contact," says $who. "Take no notice, there is no need to keep them waiting."'
  - A very handsome card has come from the $people, and $who has dropped the idea of making $contact wait.
  - $who got what was wanted out of $contact last night, so the business of missing a run is off.
word:
  - $who is seeing $contact soon and hates to be caught out, so would like a line from you with the sum, on the day that we next pay them.
  - '"When the money next goes to $contact," says $who, "tell me that same day how much it was. It is for my budget. Ooh, are those custard creams?"'
  - The $people always ring $who to grumble after pay day. This time $who means to be ready for $contact, if you will send over the amount on the day that it goes.
  - $who has a bet on about what $contact will really get out of us, and wants the figure from you on the day of their next payment.
promise:
  - $who was handed a credit note by $contact, against this period's bill, and it is somewhere in the car. You will have it by $date.
  - '"There is a credit from $contact under all my filing," says $who. "No idea how much. I shall dig it out for you by $date, honestly."'
  - By $date at the latest, $who swears, you will get the credit note that $contact left at reception, and which went home in the wrong bag.
  - The $people still do their credit notes on paper. $who has one from $contact, unopened and at home, and undertakes to get it to you no later than $date.
# None of these bears on any bill. $stranger works for no supplier of this desk.
idle_talk:
  - $who tried to get $amount out of $contact for the muddle last winter, and was told, very politely, that there would be nothing. The biscuits were good, though.
  - '"$contact is running a half marathon on $date," says $who. "I have put myself down for $amount, out of my own pocket, before anybody asks."'
  - $who hears that $contact is moving house, to somewhere with a paddock, and wonders aloud whether we are all in the wrong line of work.
  - The window firm has let us off $amount, $who says. That is $stranger, whose bills go to the desk upstairs, and they know already.
  - $who will be at the dentist on $date, and wants it known that this is not a job interview, whatever the suit suggests.
  - '"Do not let me forget to thank $contact," says $who, and then, "No, I did it on Friday. I am getting old."'
  - The $people have a new hold tune, according to $who, who hums it. Apparently $contact chose it personally, and nobody there dares to say anything.
  - $who paid $amount to have a boiler looked at over the weekend, and the man only turned it off and on again. There is a general murmur of sympathy.
  - '$who, on the summer party: "We have the cricket club pencilled in. I am going to look at it on $date. No, there will not be a band."'
  - $who has told $stranger, from the advertising agency, to wait until after $date for an answer about the posters. Marketing can sort that out for themselves.
  - $contact asked $who whether we might ever pay by direct debit. $who said that we might also fly to the moon, and they left it there.
  - '"I nearly asked $contact for a discount," says $who, "and then I remembered that I wanted a favour, so I kept my mouth shut."'
  - $who has been reading about what other bakers pay the $people, and reckons that we might save $amount a month if we ever went out to tender. Not this year.
  - Somebody has been taking the oat milk. $who is not accusing anybody, and has merely drawn a line on the carton in felt pen.
  - $who sat next to $contact at the chamber of commerce dinner, and now knows more about narrowboats than seems fair. The raffle raised $amount.
  - '"Is $date the day that they resurface the yard?" asks $who. Nobody knows. It is agreed that somebody ought to find out.'
  - $who thinks that the new seeded loaf is a mistake, and says so at length. The shops sold out of it by ten on Saturday.
  - $who has promised $stranger at the food bank an answer by $date about the leftover rolls, and is quite capable of remembering it without help, thank you.
  - The auditors want a bigger room this year. $who has offered them the one over the ovens, and seems to be looking forward to it.
  - '"$contact has had twins," $who reports. "A card is going round. Do not write anything about doubling up, three people have already."'
  - $who was quoted $amount by $stranger for a new office chair, and has decided that the old one is good for a year yet if nobody leans back.
  - $who went to see the $people at their own place for once. $contact has a fish tank, a parking space with a name on it, and no more idea than we have where prices are going.
  - There is a rumour that $contact is retiring. $who asked outright, and it is not true; it was only a long weekend in Whitby.
  - '"My niece starts work experience here on $date," says $who. "Be nice, and do not let her near the franking machine."'
  - $who once held back a payment for a week, in another job, and the supplier came and sat in reception with sandwiches. It is a good story, though you have heard it.
  - $who wants it on record that $contact answered a mail within the hour yesterday, and that the $people are therefore not all bad.
  - The lottery syndicate has won $amount, $who announces, which comes to very little each. A vote is taken, and it goes on cake.
  - $who got lost on the way to see $contact, ended up at a garden centre, and came home with a lemon tree. The meeting was about nothing much.
  - '"If $stranger rings about the pension seminar, it is on $date and it is full," says $who. "They will ring me, in fact. Ignore all that."'
  - $who has counted the mugs. There were forty at Christmas and there are now nineteen, and one of those says Best Grandad.
  - $contact sent $who a calendar, months late, with pictures of their depot in all four seasons. It is going up in the stationery cupboard.
  - $who reckons that the trains will be out again on $date, and means to cycle. Several people who have seen the bicycle advise against it.
  - $who says that $contact is learning the trombone, and has offered to play at our Christmas do for $amount. The offer is being allowed to go stale.
  - '"Whoever parks a green hatchback by the bins," says $who, "the skip is being changed on $date, and the driver has no patience at all."'
  - $who has finally met $contact in person, after three years of telephoning, and had been picturing somebody a good deal taller.
  - A stall at the county show would cost $amount, $stranger has told $who. That is out of the marketing budget, so for once it is nobody's problem here.
  - $who dreamed last night that the $people had sent an invoice in Latin. Nobody offers an interpretation.
  - '$who, peeling an orange: "I asked $contact how business was, and got twenty minutes on the price of diesel. Never ask."'
  - The first aid refresher has moved to $date, $who says, and those who are on it have been told. You are not on it.
  - $who left a coat at the hotel where $contact holds their customer day, and has been asked for $amount to have it posted. It was not a $amount coat.
  - $who thinks that we used to be with different $people years ago, but cannot remember the name, or why we left, and soon gives up trying.
  - '"$stranger at the bank wants to take us all to the races," says $who. "I said that we are not allowed, and I have regretted it ever since."'
  - $who has had a thank-you card from $contact, for nothing in particular, and is deeply suspicious of it.
  - There are swifts nesting over the loading bay, so $who has put off the painters until after $date. Estates have it in hand.
  - $who got $amount back from the railway for Monday's delay, and describes the form, page by page, to anybody who will stand still.
  - '"Is it true that $contact used to be a goalkeeper?" asks $who. Somebody thinks so. Somebody else thinks that was the brother.'
  - $who wishes that the $people would settle on one colour for their envelopes. $contact blames a cousin in the stationery trade.
  - The canteen is trying a vegetarian day on $date. $who is in favour, in principle, and has arranged to be elsewhere.
  - $who has agreed to pay $stranger $amount for a second-hand rowing machine, and would like to know who has an estate car.
  - $who showed $contact round the factory, hairnet and all, and says that they were more taken with the doughnut line than was dignified.
  - '$who, reading from a phone: "Wheat is up, butter is down, and it is going to rain until $date. That is all the news there is."'
  - A school party is coming on $date, says $who, so would people please take down the cartoon about the auditors.
  - $who had meant to haggle with $contact yesterday, but they got talking about allotments, and money never came up.
  - The carpet fitter, $stranger, has knocked $amount off for the stain on the stairs. $who has told the desk that pays him, and is only boasting.
  - '"$contact spells my name three different ways in one mail," says $who. "I have started answering to all of them."'
  - $who is collecting for the night porter's retirement, and has $amount so far. The envelope will find you.
  - According to $who, the $people have a new logo, which looks like a prawn. $contact says that it is meant to be a handshake.
  - $who is on a course on $date, about having difficult conversations, and did not like to say no.
  - $who once knew a clerk who paid the same bill three times, and was promoted. The moral is not clear, even to $who.
  - '"I lent $contact my good pen," says $who, "and I am not going to make a fuss, but I want you all to know."'
  - The vending machine has taken $amount off the staff this year without giving anything back, by the reckoning of $who, who has kept a list.
  - $who ran into $contact at the swimming baths. Both pretended not to have noticed, and $who thinks that this has strengthened the relationship.
