# The other departments' workbooks. A tab is the prefix of its references, and then its columns.
Estates:
  Premises: [S, Site, Opened, Shop, Address, Manager]
  Assets: [FA, Tag, Acquired, Description, Serial, First placed at, Warranty (months)]
  Asset moves: [MV, Ref, Date, Tag, From, To]
  Helpdesk: [HD, Ticket, Raised, Site, Report, Outcome]
  Meters: [M, Meter, Fitted, Site, Serves]
  Meter readings: [RD, Ref, Date, Meter, Reading, Source]
  Keys and fobs: [K, Number, Made, Type, Site]
  Key book: [KB, Ref, Date, Number, Handed to]
  Alarm log: [AL, Ref, Date, Site, Fob, Unset, Set]
Retail:
  Shop diary: [SD, Ref, Date, Written by, Entry]
  Till uploads: [TU, Ref, Date, Site, Takings]
Transport:
  Fleet: [V, Fleet no, Listed, Registration, Chassis, Held as]
  Van allocations: [VA, Ref, From, Driver, Fleet no]
  Defects: [DF, Ref, Date, Fleet no, Report, Back on the road]
  Van trips: [VT, Ref, Date, Fleet no, Miles]
  Gate log: [GL, Ref, Date, Vehicle, In, Out]
  Despatch: [DS, Load, Date, Sales order, Customer, Vehicle]
Factory:
  Purchase orders: [PO, Order, Placed, Item, Quantity, Terms]
  Goods in: [GR, Receipt, Date, Order, Vehicle, Quantity, Lot]
  Stock adjustments: [SA, Ref, Date, Lot, Quantity, Reason]
  Weighbridge: [WB, Ticket, Date, Time, Vehicle, Scale, Gross (kg), Tare (kg)]
  Instrument checks: [IC, Ref, Date, Instrument, Test load (kg), Showed (kg), Remarks]
  Laboratory: [LB, Ref, Date, Sample from, Protein (%), Moisture (%)]
People:
  Staff: [P, Payroll no, Started, Name, NI number, Job, Based at]
  Staff changes: [SC, Ref, Effective, Payroll no, Change]
  Temporary badges: [T, Badge, Issued, Name, NI number]
  Clockings: [CK, Ref, Date, Badge, In, Out]
  Training: [TR, Ref, Passed, NI number, Course, Valid for (months)]
Finance:
  Bank statement: [BS, Ref, Date, Details, Paid out, Paid in]
  Company cards: [CC, Ref, Date, Cardholder, Merchant, Amount, Memo]
  Expenses paid: [EX, Claim, Spent on, Payroll no, Amount, For]
