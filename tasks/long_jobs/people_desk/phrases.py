"""How proposals and their answers are worded. `$term` is the figure, and `$who` its scope."""

SUBJECTS = (
    "{Following up|A request|From this morning|Terms|One for you|Before the budget closes|"
    "Can we do this?|Raised at our team meeting|Fairness|Question from the floor|Retention}"
)
WHY = (
    "{This came up again at our team meeting, and I said I would ask.|I have been putting this "
    "off, but people compare notes and I would rather be ahead of it.|We lost two good people last "
    "year over less than this.|I went through the schemes with the staff rep yesterday.|It may "
    "never be claimed, but I want an answer ready if it is.|The firm across the road has been "
    "ringing round our people again.|I promised at appraisals that I would raise this.} "
    "{I've been over the budget twice and it can stand it.|Finance have seen a rough costing, "
    "though nothing formal.|The handbook's figure was set a long while ago.|I know that other "
    "teams have asked for much the same.|It is more about being even-handed than about the money."
    "|I'd sooner settle it now than in a rush with a form on the desk.}"
)
ASK = (
    "{For $who, could we set the $term at $value?|I'd like the $term to be $value for $who.|"
    "Would you agree to $value as the $term for $who?|My proposal for $who: $term of $value.|"
    "Where $who is concerned, I think the $term ought to be $value.}"
)
CLOSE = (
    "{Nothing has been promised.|I have hinted that it is likely.|No rush, but I will be asked "
    "again on Friday.|Happy to talk it through if that is easier.|I can send the sums if wanted.|}"
)
OPENING = (
    "{I've read this twice.|Sorry, a day of hearings.|Thanks for setting it out.|I see why you "
    "ask.|I have looked at what we did elsewhere.|I had a word with Gwen about the cost.|}"
)
YES = (
    "{Go ahead on $asker's figure.|I can't see a reason to refuse, so $asker has what was asked "
    "for.|I was going to say no, but $asker has persuaded me.|Yes, as $asker puts it.|No objection "
    "to the request as it was first put: treat it as settled.}"
)
NO = (
    "{I would like to say yes, and I can't.|I agree that it is a fair question, but the answer is "
    "no.|Not this time. Things stay as they are.|It would be fine if the budget allowed, and it "
    "doesn't.|I could have lived with $other, perhaps, but I am not changing anything.}"
)
NOT_YET = (
    "{I'm minded to agree, but don't act on it until I confirm.|Leave it with me. $other might be "
    "nearer the mark, but I have not decided.|Probably yes. That is not a decision yet.}"
)
COUNTER = (
    "{Not $value, but you can have $other.|I'll agree to $other, and not the figure asked for.|"
    "Make it $other and it's done.|$value doesn't sit right with me. $other, and that is settled.}"
)
EARLIER = (
    "{what I told $asker on $when about the $term|my answer of $when to $asker on the $term|"
    "the decision on the $term that I gave $asker on $when}"
)
ADVICE = (
    "{I have run this through the forecast.|A word from the cost side before anybody answers.|I "
    "was asked to look at this.} {We would be happier with $third.|For comparison, $third is what "
    "the last survey of local firms gave.|$third would be easier to defend at audit.} {The other "
    "sites will hear of it within the week, whatever is decided.|It makes little odds this year, "
    "but these things are never given back.|It depends on how many take it up, which I can't say.}"
)
AS_ADVISED = "{Let's go with $adviser's number instead.|Agreed, at the figure that $adviser gives.}"
AS_BEFORE = (
    "{Agreed, but at the same figure that I gave $elder on $then.|To be even-handed, make it what "
    "I allowed $elder for this on $then. That is settled.}"
)
NEWS = (
    "{$one has been showing $two the ropes, and it is going well.|$one asked me how the $topic is "
    "worked out, and I pointed to the handbook.|$one and $two both came to the briefing on the "
    "schemes, and had plenty of questions.|I had a long one-to-one with $one, who thinks the "
    "$topic is behind the times.|$one has heard that $two does better on the $topic, and I said "
    "that I don't discuss other people's terms.|$one is gathering views on the $topic for the "
    "staff forum, with help from $two.|A customer wrote in to praise $one, which I have passed on."
    "|$one wanted to know whether the $topic is taxed, so I sent them to Gwen.}"
)
AT_LAST = (
    "{I left $asker waiting over the $term, asked on $when.|Back to what $asker put to me on $when "
    "about the $term.} {It is agreed, at the figure $asker proposed.|The answer is yes, as asked.}"
)
WEEK_OFF = (
    "{The costings that $asker was working from turn out to be last year's.|The board has queried "
    "some of my answers to $asker.} {So I take back whatever I granted|Please disregard every yes "
    "that I gave} $asker under the $scheme scheme from $first to $last, both days included."
)
