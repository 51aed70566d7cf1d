import pytest

from dayjob import people
from tests.support.episodes import play, write_task

TASK = """
from dayjob import expect

async def stage0(ctx):
    await ctx.google_sheets.create_spreadsheet("Budget")
    await ctx.google_sheets.add_tab("Budget", %(tab)r, %(rows)r)
    return "Go."

async def rent(ctx):
    table = await ctx.sheet_table("Budget", %(tab)r, columns=["item", "cost"])
    return expect(table.one(item="rent"), "cost", equals=52000)

RUBRIC = {"final": [{"id": "rent", "checker": rent, "weight": 1}]}
"""
TITLED = [["Budget"], [], ["Item", "Cost"], ["Two\nlines", "1"], [], ["Rent", "£52k"]]


@pytest.mark.parametrize(
    ("tab", "rows", "score", "detail"),
    [
        ("Costs", TITLED, 1, "Costs row 6: cost is '£52k'"),
        ("Q1", TITLED, 1, "Q1 row 6"),
        ("Sam's costs", TITLED, 1, "Sam's costs row 6"),
        ("Costs", [["Item", "Price"]], 0, "Costs has no column 'cost'"),
        ("Costs", [], 0, "Costs is empty"),
    ],
)
async def test_a_tab_is_read_as_a_table(tmp_path, tab, rows, score, detail):
    source = TASK % {"tab": tab, "rows": rows}
    result = (await play(write_task(tmp_path / "t", source, environments=["google_sheets"]))).result
    assert result.score == score
    assert detail in result.rubric[0].detail


def test_people_have_addresses_at_the_domain_or_their_own():
    assert people("acme.example", me="", sam="Reed, Sam", help="Help <h@db.example>") == {
        "users": {
            "me": {"email": "me@acme.example"},
            "sam": {"email": "sam@acme.example", "name": "Reed, Sam"},
            "help": {"email": "h@db.example", "name": "Help"},
        }
    }
