def test_the_api_page_runs_its_example_without_leaving_the_origin(lab, page):
    page.goto(lab.server + "docs")
    operation = page.locator(".opblock-get").filter(has_text="/api/v1/predict").first
    operation.locator(".opblock-summary-control").click()
    with page.expect_response("**/api/v1/predict*") as reply:
        operation.get_by_role("button", name="Execute").click()
    assert reply.value.json()["vote_counts"] == [4, 1]
