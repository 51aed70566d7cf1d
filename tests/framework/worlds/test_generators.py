import hashlib
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest
from dateutil.parser import parse

import dayjob
from dayjob.errors import TaskError
from dayjob.worlds import (
    Chat,
    Company,
    Employee,
    Mail,
    Meeting,
    Topic,
    Workdays,
    background,
    background_rows,
    outsiders,
    say_amount,
    say_date,
    spin,
    voice,
)
from tests.test_manual import blocks

NAMES = {"jo": "Jo Bell", "sam": "Sam Reed", "kim": "Kim O'Day", "al": "Al Wu, Jr."}
COMPANY = Company("Acme", "acme.example", {k: Employee(x, "Clerk") for k, x in NAMES.items()})
MONDAY = date(2026, 3, 16)
DAYS = Workdays(MONDAY, holidays=[date(2026, 3, 20)])


def messages(seed, days=60, **options):
    items = background(COMPANY, Random(seed), MONDAY, MONDAY + timedelta(days), **options)
    return [each for each in items if not isinstance(each, Meeting)]


def text_in(item):
    return item.text if isinstance(item, Chat) else f"{item.subject}\n{item.body}"


def test_a_company_declares_its_people():
    users = COMPANY.env_config()["email"]["users"]
    assert users == {k: {"email": f"{k}@acme.example", "name": x} for k, x in NAMES.items()}
    assert COMPANY.people["sam"].signature == "Sam Reed\nClerk\nAcme"


def test_outsiders_differ_and_have_valid_bank_details():
    people = outsiders(Random(1), 700)
    for field in ("name", "firm", "domain", "phone", "iban"):
        assert len({getattr(each, field) for each in people}) == 700
    for each in people:
        assert int("".join(str(int(x, 36)) for x in each.iban[4:] + each.iban[:4])) % 97 == 1
        assert re.fullmatch(r"[a-z.]+@[a-z-]+\.example", each.email)
    with pytest.raises(TaskError, match="0 to 700"):
        outsiders(Random(1), 701)


def test_working_days_skip_weekends_and_holidays():
    assert [DAYS.day(n).day for n in (-1, 0, 3, 4)] == [13, 16, 19, 23]
    assert all(DAYS.between(MONDAY, DAYS.day(n)) == n for n in range(-20, 20))
    assert DAYS.add(datetime(2026, 3, 19, 9), 1) == datetime(2026, 3, 23, 9)
    assert DAYS.at(10, "9:30", "Europe/London").isoformat() == "2026-03-31T09:30:00+01:00"


def test_spin_reaches_every_wording_and_keeps_plain_braces():
    found = {spin(Random(seed), "{a {x}|b {c|d}} {y}") for seed in range(40)}
    assert found == {"a {x} {y}", "b c {y}", "b d {y}"}


def test_dates_and_amounts_read_back_as_they_were_meant():
    rng, today = Random(1), datetime(2026, 12, 1)
    for _ in range(300):
        day = today + timedelta(rng.randint(-400, 400))
        assert parse(say_date(rng, day.date(), today), default=today, fuzzy=True) == day
        amount = Decimal(rng.randint(-(10**7), 10**7)) / rng.choice([1, 100])
        assert Decimal(re.sub(r"[^-\d.]", "", say_amount(rng, amount, "GBP"))) == amount


def test_voice_varies_all_but_the_matter():
    bodies = {voice(Random(n), "Pay {5|6}.", COMPANY.people["sam"], "Jo Bell") for n in range(50)}
    assert len(bodies) > 25
    assert all("Pay {5|6}." in body for body in bodies)


@pytest.mark.parametrize("seed", range(3))
def test_background_is_finished_text_that_asks_the_agent_nothing(seed):
    items = messages(
        seed, holidays=DAYS.holidays, away=lambda key, day: (key, day.month) == ("al", 4)
    )
    assert 11 < len(items) / DAYS.between(MONDAY, MONDAY + timedelta(60)) < 13.5
    mails = [each for each in items if isinstance(each, Mail)]
    assert len({each.body for each in mails}) > 0.95 * len(mails)
    for item in items:
        assert not re.search(r"[{}<>]|^[ABC]: ", text_in(item), re.M)
        assert item.at in DAYS
        assert item.sender != "jo"
        assert (item.sender, item.at.month) != ("al", 4)
    assert not [each for each in mails if each.to is None and "?" in each.body]


def test_background_keeps_to_its_hours_services_and_contacts():
    start, end = DAYS.at(0, "13:00", "Asia/Tokyo"), DAYS.at(5, "10:00", "Asia/Tokyo")
    [supplier] = outsiders(Random(1), 1)
    topic = Topic("Statement <n>", ["Nothing is open."], origin="outsider")
    items = background(
        COMPANY, Random(1), start, end, 20, [topic], contacts=[supplier], services=["email"]
    )
    assert all(isinstance(each, Mail) and start <= each.at <= end for each in items)
    assert {x.sender for x in items if x.subject.startswith("Statement")} == {supplier.email}


def test_rows_take_each_kind_of_column():
    columns = {"id": lambda rng, n: f"T-{n}", "state": "{done|done}", "size": [3], "open": False}
    assert background_rows(Random(1), 2, columns) == [
        {"id": f"T-{n}", "state": "done", "size": 3, "open": False} for n in (0, 1)
    ]


def test_a_seed_gives_what_it_always_gave():
    """Stored runs regrade only while this holds. New content needs a new argument."""
    rng = Random(1)
    made = [
        *((x.at.isoformat(), x.sender, text_in(x)) for x in messages(1, days=200)),
        *((x.signature, x.email, x.address, x.iban) for x in outsiders(rng, 200)),
        *((say_date(rng, MONDAY, MONDAY), say_amount(rng, 1200, "EUR")) for _ in range(50)),
    ]
    assert hashlib.sha256(repr(made).encode()).hexdigest()[:16] == "5aae77b5bd9fcd7b"


def test_the_manuals_example_runs(tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "job/task.py").write_text(blocks("docs/worlds.md", "python")[0])
    [result] = dayjob.run(tmp_path / "job", agents="idle", out=tmp_path / "o", workers=0).results()
    assert (result.status, result.score, result.flags) == ("scored", 0, [])
