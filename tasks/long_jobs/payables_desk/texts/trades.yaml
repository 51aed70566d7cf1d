# Each trade's agreement. `prices` are ranges in pence and `figures` are choices, drawn for each
# supplier, unless its story sets them. `codes` are the account that its bills go to, and the one to
# which an amendment may move them. `words` are how the drafts speak of the trade.
refrigeration:
  head: wen
  words: {people: fridge people, work: cabinet repairs, service: a condenser coil clean, extra: parking and congestion charge}
  names: [Refrigeration, Cooling]
  codes: [7810, 7815]
  prices: {rate: [21000, 34000]}
  figures: {guarantee: [30, 45, 60]}
  clauses: |
    The Supplier repairs the Customer's chilled and frozen cabinets for $rate a visit, which covers labour, travel, gas and parts at any hour. It aims to attend within a day, and keeps the F-gas records.
    A repair is guaranteed for $guarantee days. The Supplier is an agent of all the main makers, and looks to the maker alone for work on equipment that is under warranty. Parts taken out become the Supplier's.
electricity:
  head: wen
  words: {people: electricity people, work: electricity, service: a meter accuracy test, extra: paper billing and account fee}
  names: [Energy, Power]
  codes: [7200, 7205]
  prices: {rate: [23, 32]}
  clauses: |
    Electricity is supplied at $rate a unit, with no standing charge. The Supplier may estimate a reading, and estimates are made good on the following bill. The Customer's own readings are accepted.
    The Customer pays for what is used in premises while it occupies them or they stand empty. Other occupiers are billed direct. The meters remain the Supplier's, and it may inspect them on a week's notice.
rent:
  head: wen
  words: {people: landlords, work: rent, service: an accompanied survey visit, extra: contribution to festive lighting}
  names: [Estates, Properties]
  codes: [7100, 7105]
  prices: {rate: [5200, 8800]}
  clauses: |
    The Supplier lets each unit at $rate a day, inclusive of insurance and service charge, up to and including the day on which it has the keys back. The Customer may give up a unit at any time, and may not sublet it.
    The Customer looks after the interior, the shopfront and its own fittings. The Supplier looks after the structure, roof and outside drains; if the Customer has urgent work done on these, it may keep all that it paid back from the rent.
    The Supplier insures against fire, storm and flood, and no rent runs for a whole day on which these leave a unit unfit for trade. Signs need the Supplier's consent.
cleaning:
  head: odile
  words: {people: cleaners, work: contract cleaning, service: a canopy jet wash, extra: chemicals surcharge}
  names: [Cleaning, Hygiene]
  codes: [7820, 7825]
  prices: {rate: [7500, 13000]}
  clauses: |
    The Supplier deep-cleans each shop once a week for $rate a clean, with its own food-safe materials. Its cleaner works alone after hours, enters only with the fob issued to the Supplier, and sets the alarm on leaving. A clean means at least an hour on the premises that night.
    The price is open to the Customer's franchisees, who settle their own accounts. Breakages are to be reported within two days.
plant_hire:
  head: wen
  words: {people: tool hire people, work: plant hire, service: an operator training session, extra: damage waiver}
  figures: {hold: [4, 5, 6]}
  names: [Hire, Plant]
  codes: [7700, 7705]
  prices: {rate: [3800, 7200]}
  clauses: |
    Each item is hired at $rate a calendar day, from the day of delivery to the day of collection, both included. Transport and inspection are in the price.
    A deposit is security, and no payment for the hire. The Supplier may hold it until midnight on the last of $hold working days after collection, and then owes it back. Its depot works Monday to Saturday, except bank holidays. The Customer keeps the equipment secure and does not lend it on.
van_hire:
  head: tomasz
  words: {people: van rental people, work: van hire, service: an on-site valet, extra: fleet administration fee}
  names: [Rentals, Vehicle Hire]
  codes: [7400, 7405]
  prices: {rate: [3400, 5600]}
  clauses: |
    Each van is hired at $rate a calendar day, with no limit on mileage. The last day charged is that on which it is returned, changes owner or is damaged beyond repair. The Customer insures it, and pays for fuel, tolls and fines.
    The Supplier taxes and maintains the vans. Hire runs on while one is in its workshop, and it keeps the driver on the road meanwhile at its own cost. Livery may be applied if it can be removed.
garage:
  head: tomasz
  words: {people: mechanics, work: garage repairs, service: a yard tyre inspection, extra: waste oil disposal levy}
  figures: {rework: [4, 5, 6]}
  names: [Motors, Autocare]
  codes: [7310, 7315]
  prices: {rate: [8500, 12000], credit: [12000, 24000]}
  clauses: |
    The Supplier works on the Customer's own vehicles at $rate an hour, with parts included. It needs no order number, and may take a driver's word for what is wanted.
    Parts and workmanship are guaranteed for twelve months. It has $rework working days after the day on which it gets a vehicle back to put its work right, and owes a single credit of $credit if the vehicle is still off the road at midnight on the last. It works every day but Sunday, bank holidays included. Vehicles are left at the owner's risk, and are washed before they are returned.
haulage:
  head: tomasz
  words: {people: lorry people, work: haulage, service: a trailer shunt in the yard, extra: toll surcharge}
  figures: {loads: [24, 30, 36]}
  names: [Haulage, Freight]
  codes: [5100, 5105]
  prices: {rate: [31000, 52000]}
  clauses: |
    The Supplier carries full loads to and from the factory for $rate each, in its own vehicles, with fuel and waiting included. Bookings may be cancelled free of charge. When it has taken $loads loads out of the factory, counting from $period, it credits the price of one.
    It also works for the Customer's suppliers, and charges each load to whichever side bears the carriage under the terms of the sale. Chilled goods travel at 5°C or below. No carriage is earned on a load that is lost or spoiled in its care, and it has no other liability.
flour:
  head: callum
  words: {people: millers, work: flour, service: a silo inspection, extra: small-drop surcharge}
  names: [Mills, Milling]
  codes: [5000, 5005]
  vat: 0
  prices: {rate: [39000, 47000], allowance: [1800, 3200]}
  figures: {protein: [12.0, 12.5, 13.0]}
  clauses: |
    Bread flour is delivered in bulk at $rate a tonne, on the true net weight as found at the factory. Tankers are sealed, and carry nothing else.
    The flour is milled from assured wheat, with moisture of at most 14.5% and protein of at least $protein%. A load outside these limits is kept, at $allowance a tonne less. The Customer's laboratory has the last word.
packaging:
  head: callum
  words: {people: box people, work: packaging, service: a line trial with their technician, extra: board price surcharge}
  figures: {cases: [3000, 4000, 5000]}
  names: [Cartons, Packaging]
  codes: [5200, 5205]
  prices: {rate: [1400, 2600], rebate: [18000, 42000]}
  clauses: |
    Printed bags and boxes are delivered to the factory at $rate a case, on the quantity received. Plates, proofs and pallets are in the price, and the artwork remains the Customer's.
    The Supplier credits in full whatever is sent back as faulty within three months. Risk passes on unloading. A single credit of $rebate is earned when $cases cases have been received under one order and its repeats. All board is certified for contact with food.
agency:
  head: hattie
  words: {people: temp people, work: agency staff, service: an on-site skills assessment, extra: short-notice booking fee}
  figures: {shifts: [12, 15, 20]}
  names: [Staffing, Recruitment]
  codes: [6100, 6105]
  prices: {rate: [1650, 1950], driver: [2250, 2600], induction: [6000, 9500]}
  clauses: |
    The Supplier provides its own workers at $rate an hour on the clock, less half an hour a shift, and at $driver for those who hold a current lift truck certificate. The rates cover wages, holiday pay and national insurance, on any day of the week.
    Vetting and induction cost $induction, once for any one person in twelve months, and are credited when that person has worked $shifts shifts. The Customer may engage a worker itself at any time, with no fee. The Supplier checks the right to work, and the Customer provides protective clothing.
software:
  head: odile
  words: {people: software people, work: software, service: an on-site training session, extra: data storage surcharge}
  names: [Systems, Software]
  codes: [7550, 7555]
  prices: {rate: [4200, 7800], module: [14000, 26000]}
  clauses: |
    The service costs $rate a period for each person with a login who is in the Customer's employment on the period's first day, whether or not they use it. An add-on module costs $module a period, or may be bought by the year through the Supplier's online shop.
    Support is by mail in office hours. Data is kept in the United Kingdom, and is returned when the agreement ends.
