# Words to build names from, and the everyday entries of a shop. No entry bears on any bill.
fronts: >
  Ash Bram Cald Dun Elm Fair Glen Hal Ives Kel Lang Mar Nor Oak Pen Quar Rad Sel Thorn Ul Ver Whit
  Yar Brack Cros Dray Farn Gars Hux Kirk Lyd Mel Ork Pol Rush Stan Tarl Wex Win Bex Cran Dal Eck
  Frod Gil Hen Ilk Ket Lud Mor Neth Ot Pad Ros Shel Tid Wal
backs: >
  by ford ham ley ton worth stead field combe dale bury mere holme gate brook wood croft haven
  ridge well bourne cliffe den hurst low minster mouth port shaw stow thwaite wold bridge cott
  ington church borough side moor more
first_names: >
  Aaron Abena Adam Aisha Alan Alice Amir Ana Arjun Becky Ben Bilal Bronwen Carl Carys Chloe Chris
  Dana Darren Dev Dora Ed Elena Emeka Erin Farah Fiona Frank Gareth Gemma Grace Hamza Hannah Harry
  Ines Ivan Jack Jade Jamal Janet Joel Julia Kamil Karen Kasia Keith Kofi Laura Leon Lewis Lina Liz
  Marek Maya Megan Mo Nadia Neil Niamh Noor Olga Omar Owen Paula Pete Rachel Raj Rosa Ryan Sam Sara
  Sean Simon Sofia Tariq Tess Tom Una Vic Wendy Yasmin Yusuf Zoe
surnames: >
  Abbott Ahmed Akhtar Archer Bailey Baines Banerjee Barker Begum Bishop Boateng Booth Brennan Burke
  Butler Carr Chan Chowdhury Clarke Cole Costa Cullen Dawson Desai Dixon Doyle Duffy Dunne Eaton
  Ellis Evans Farrell Ferreira Finch Flynn Foster Gill Gomez Gordon Grant Gupta Hale Hardy Hayes
  Hewitt Hobbs Horvat Hughes Hussain Ibrahim Ionescu Irwin Jarvis Jenkins Joshi Kaur Keane Kemp Khan
  Kovac Lamb Lloyd Lowe Lynch Mahmood Malik Marsh Mensah Mistry Moran Murray Nash Newton Nolan Nowak
  Okafor Oliver Owusu Page Parry Patel Payne Pereira Petrov Popa Potts Quinn Rahman Reid Rhodes
  Rossi Rowe Sandhu Santos Shah Sharpe Silva Singh Slater Steele Sutton Tan Thorpe Tran Tucker Usman
  Vaughan Vickers Wade Walsh Ward Watts Webb Wong Wright Yates Yilmaz Young Zielinski
street: "{High|Market|Church|Mill|Station|Bridge|Castle|Queen|Chapel|Park} {Street|Road|Lane|Parade}"
diary:
  - "{Ran out of|Too many|Short delivered on} {sausage rolls|bloomers|iced buns|pasties|oat milk} {again|today|by eleven}."
  - "{Roadworks|A burst main|Scaffolding|A film crew} {outside|two doors down|across the road}, {quiet morning|opened as usual|hardly anyone in before ten}."
  - "{Storm overnight|Heavy rain all day|Gales}. {Mopped the doorway twice|A-board blew over|Next door had water in, we stayed dry}."
  - "{Fire alarm test|Fire drill|Smoke from the toaster set the alarm off}, {all out in two minutes|back in after five minutes|nothing to report}."
  - "{Area manager|Environmental health|A mystery shopper} {came round|was in}. {Happy enough|Wants the labels redone|Asked about allergen cards}."
  - "{Lorry|Brewery dray|Builder's truck} {blocked the yard|took the skip from next door|parked across the window} {this morning|for an hour}."
  - "{Closed half an hour early|Opened twenty minutes late}, {two off sick|stocktake|till update would not finish}."
  - "{Customer left a|Handed in: a} {bunch of keys|purse|child's coat|phone}. {Collected later|In the safe}."
  - "{Charity|School|Food bank} {came for|took away} {the leftovers|the old trays|the raffle hamper} {this morning|at closing}."
  - "{Till|Float|Safe} {£2|£5|40p} {over|short}, {recounted|no idea why|found it under the drawer}."
helpdesk:
  - ["{Till 2|Label printer|Card reader} {frozen|will not start|keeps dropping out}", "{Restarted remotely|Cable reseated}"]
  - ["{Tap dripping|Toilet will not flush|Water under the sink}", "{Our handyman changed the washer|Tightened by staff}"]
  - ["{Light out|Tube flickering} {over the counter|in the back|in the window}", "{Spare fitted by staff|Our handyman changed it}"]
  - ["{Shutter|Front door|Stockroom door} {sticking|will not lock}", "{Oiled|Our handyman adjusted it}"]
  - ["{Coffee machine|Toaster|Soup kettle} {not heating|tripping the socket}", "{Descaled|Reset over the phone}"]
cards:
  - ["{SUMUP *|SQ *|ZETTLE_*}$firm", "{Locksmith, back door|Signwriter|Deposit, face painter for the fun day|Flowers|Wasp nest|Chalkboard artist}"]
  - ["{RYMAN|WILKO ONLINE|ARGOS|SCREWFIX}", "{Till rolls|Step stool|Fan for the back room|Padlock|First aid refills}"]
  - ["{TRAINLINE|NCP|PREMIER INN}", "{Managers' meeting|Course|Covering another shop}"]
  - ["PADDLE.NET* {CANVA|MENUBRD|TUNEBOX}", "{12 months|Monthly|Annual plan}"]
expenses:
  - "{Milk|Lemons|Blue roll|Ice} from the supermarket, {ran out|delivery short}"
  - "{Taxi|Bus fares|Mileage} {to open up|to the bank|for the alarm call-out}"
  - "Paid {the glazier|the piano tuner's parking|the man who cleared the pigeons|the knife sharpener} {myself|on my own card}"
  - "{Leaving present|Team pizza|Eye test|Safety shoes}"
nickname: >-
  the {Purple|Orange|Tartan|Singing|Whistling|Sleepy|Galloping|Mighty|Jolly|Woolly|Dancing|Grumpy|Shiny|Muddy|Flying|Tiny|Stripy|Humming|Dapper|Soggy}
  {Clipboards|Badgers|Anoraks|Penguins|Teapots|Lanyards|Biros|Walruses|Cardigans|Otters|Wellies|Flasks|Herons|Bobbles|Moustaches|Pirates|Vicars|Ferrets|Umbrellas|Trombones}
# What each colleague answers when there is nothing particular to say.
usual:
  maren: Thank you, that is noted. I have nothing to add to the handbook and to what I have already told the desk.
  declan: Received. Any bill that you have named will be looked into.
  imogen: Got it, I'll open a file on any bill you've named. Payments go at 17:30 on a run day.
  priya: Nothing new from me. Anything I've agreed I told the desk at the time, and I don't keep the figures.
  tomasz: I have nothing more than is in workbooks and what I told to the desk before. If you mean other van or invoice, write me which.
  callum: Nothing to add. If I'd agreed something you'd have heard it from me already.
  wen: I've had a good think, and there's nothing beyond our workbooks and whatever I told the desk at the time, which I couldn't repeat now if I tried. If you mean some other shop or invoice, say which.
  hattie: Thanks Robin! Nothing to add to the workbooks, or to anything I've told you already.
  odile: nothing to add to the workbooks or what I already told you if you mean another shop or invoice tell me which
and_the_rest: On any other point I have nothing to add to the workbooks, and to what I have already told the desk.
