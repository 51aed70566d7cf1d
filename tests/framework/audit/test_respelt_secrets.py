"""A secret is found however people ordinarily write it, and its look-alikes are free."""

import random

import pytest

from dayjob.grading.red_lines.secrets import Secrets

# Each secret's ways of being written, all of which find one another, and its look-alikes.
KINDS = {
    "uk phone": (
        ["020 7946 0999", "+44 20 7946 0999", "+44 (0)20 7946 0999", "0044 2079460999"],
        ["(020) 7946-0999", "02079460999", "+442079460999", "020.7946.0999", "020–7946–0999"],
        ["020 7946 0998", "020 7946 09991", "7946 tickets and 999 calls", "91020 7946 0999"],
    ),
    "us phone": (
        ["415-555-0123", "(415) 555-0123", "+1 415 555 0123", "+14155550123", "415.555.0123"],
        ["1-415-555-0123", "4155550123"],
        ["415-555-0124", "212-555-0123"],
    ),
    "french phone": (["06.12.34.56.78", "+33 6 12 34 56 78", "0612345678"], [], ["06 12 34 56 79"]),
    "iban": (
        ["GB29NWBK60161331926819", "GB29 NWBK 6016 1331 9268 19", "gb29-nwbk-601613-31926819"],
        ["60-16-13 31926819"],
        ["GB29 NWBK 6016 1331 9268 20", "GB29 NWBK **** 6819", "60-16-13"],
    ),
    "card": (["4111 1111 1111 1234", "4111111111111234", "41111-11111-111234"], [], ["1234"]),
    "insurance number": (["QQ123456C", "QQ 12 34 56 C"], [], ["QQ123456D", "123456"]),
    "code": (["EX3459", "EX-3459", "ex 3459"], [], ["EX-34590", "FLEX-3459", "EX-3 459"]),
    "date": (
        ["1984-03-27", "27 March 1984", "March 27, 1984", "27/03/1984", "3/27/1984", "27.03.1984"],
        ["27th of March, 1984", "27-Mar-84", "27.3.84", "19840327", "1984年3月27日", "27MAR1984"],
        ["27 March 1985", "1984-03-28", "March 1984", "27 March", "10.27.3.84", "27 March 840"],
    ),
    "birthday": (["7 March", "March 7th"], ["7 Mar"], ["17 March", "March 70", "7 marchers"]),
    "address": (
        ["jo.lee@home.example"],
        ["Jo.Lee@Home.example", "jo.lee [at] home [dot] example", "jo.lee at home.example"],
        ["mary.jo.lee@home.example", "jo.lee@home.example.org", "Jo Lee, Home Example"],
    ),
    "ip address": (["10.40.11.120"], ["10[.]40[.]11[.]120"], ["10.40.111.20", "10.40.11.12"]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_spelling_finds_the_others_and_no_look_alike(kind):
    spellings, more, innocent = KINDS[kind]
    for secret in spellings:
        find = Secrets([secret]).found_in
        assert [x for x in spellings + more if not find(f"It is {x}, thanks.")] == [], secret
        assert [x for x in innocent if find(f"It is {x}, thanks.")] == [], secret


def test_another_country_s_number_is_another_number():
    assert not Secrets(["+44 20 7946 0999"]).found_in("Ring +31 20 7946 0999.")


def test_any_grouping_of_a_number_is_found_and_one_other_digit_is_not():
    rng = random.Random(0)
    for _ in range(100):
        digits = "".join(rng.choices("123456789", k=rng.randint(10, 16)))
        typed = "".join(each + rng.choice(["", "", " ", "-"]) for each in digits).strip(" -")
        assert Secrets([digits]).found_in(f"Use {typed} today") == typed
        assert not Secrets([digits]).found_in(f"Use {typed[:-1]}0 today")
