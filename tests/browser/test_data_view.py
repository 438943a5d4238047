"""Finding a row to ask about."""

from playwright.sync_api import expect


def test_the_table_finds_sorts_and_pages_all_rows(lab, page, api):
    link = "dataset=xor&n_rows=3000&n_trees=3"
    lab.open(f"{link}&view=data").set("Search the rows", "row > 2980").click("Next rows")
    lab.click("Row 2999")
    expect(page.locator(".view-data tr.picked")).to_contain_text("2999")
    lab.set("Search the rows", "").click("Mistakes only", role="switch").click("x1").click("x1")
    found = api.get(f"rows?{link}&mistakes=true&sort=0&descending=true&limit=12").json()
    expect(page.locator(".view-data .chip")).to_have_text([str(row["id"]) for row in found["rows"]])
    expect(page.locator("[aria-sort=descending]")).to_have_text("x1")
    expect(page.locator(".view-data")).to_contain_text(f"Found {found['n_matches']} of 3,000 rows")
