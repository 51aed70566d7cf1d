"""Larkspur's people, services and customers: the names that are the same for every seed."""

from dayjob.worlds import Company, Employee

DOMAIN = "larkspur.example"
COMPANY = Company(
    "Larkspur",
    DOMAIN,
    {
        "alex": Employee("Alex Moreno", "Site Reliability Engineer", "Reliability"),
        "sarah": Employee("Sarah Chen", "Senior SRE Lead", "Reliability"),
        "nora": Employee("Nora Okafor", "Head of Customer Support", "Support"),
        "imani": Employee("Imani Brooks", "Security Lead", "Security"),
        "dave": Employee("Dave Kowalski", "Staff Engineer", "Payments"),
        "priya": Employee("Priya Nair", "Platform Lead", "Platform"),
        "mike": Employee("Mike Chen", "Senior Engineer", "Platform"),
        "tomas": Employee("Tomas Lindqvist", "Senior Engineer", "Storefront"),
        "yuki": Employee("Yuki Tanabe", "Engineer", "Storefront"),
        "farid": Employee("Farid Haddad", "Engineer", "Payments"),
        "greta": Employee("Greta Vogel", "Senior Engineer", "Fulfilment"),
        "owen": Employee("Owen Pryce", "Engineer", "Fulfilment"),
    },
)
ENGINEERS = ("dave", "priya", "mike", "tomas", "yuki", "farid", "greta", "owen")
SERVICES = (
    "api-gateway", "payments", "checkout", "search", "catalog", "basket", "accounts", "pricing",
    "stock", "shipping", "returns", "reviews", "notifier", "invoicing", "media", "promotions",
)  # fmt: skip
FORMER_NAMES = (
    "albatross", "bramble", "cobalt", "dynamo", "ember", "falstaff", "gannet", "hopper",
    "juniper", "kestrel", "lantern", "marlin", "nutmeg", "osprey", "pumice", "quince",
)  # fmt: skip
CLUSTERS = ("pg-north", "pg-south", "pg-east", "pg-west")
CUSTOMERS = (
    "Alder Home", "Birchway Sports", "Corvid Books", "Dunmore Garden", "Elmstead Toys",
    "Fennick Outdoor", "Garland Kitchen", "Harrow Cycles", "Inkwell Office", "Jessop Pets",
    "Kelby Music", "Lowther Lighting", "Maddox Tools", "Norwood Tea", "Oakhurst Shoes",
    "Pennant Marine", "Quarley Prints", "Redfern Optics", "Selwyn Beds", "Tarrant Games",
    "Ullman Wines", "Varley Fabrics", "Wexcombe Tiles", "Yarrow Beauty", "Zeller Audio",
    "Ashby Cameras", "Brandt Paints", "Calloway Hats", "Denholm Rugs", "Everly Gifts",
    "Foxley Seeds", "Gresham Clocks", "Hadley Luggage", "Irvine Crafts", "Jarvis Bakery",
    "Kendrick Golf",
)  # fmt: skip
VENDOR = "advisories@tidewater-db.example"
CHANNELS = {
    "alerts": "Monitoring and pages",
    "incident-warroom": "Responders talk here",
    "changes": "Change requests and sign-offs",
    "platform": "Services, hosts and who looks after them",
    "reliability": "The desk, follow-ups and the weekly review",
    "support": "What customers tell us",
}


def name(key: str) -> str:
    return COMPANY.people[key].name


def first_name(key: str) -> str:
    return COMPANY.people[key].first_name
