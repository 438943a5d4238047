from html.parser import HTMLParser

import pytest

SITE = "http://testserver/"


def elements(html, name):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tag == name and found.append(dict(attributes))
    parser.feed(html)
    return found


def discovered(page):
    links = elements(page.text, "link")
    return next(link["href"] for link in links if link.get("type") == "application/json+oembed")


@pytest.mark.parametrize("page", ["embed?show=map,verdict&point=1&point=-1", "exercises?seed=3"])
def test_discovery_leads_to_a_titled_frame_of_the_same_page(client, page):
    address = SITE + page
    reply = client.get(discovered(client.get(address))).json()
    assert (reply["version"], reply["type"]) == ("1.0", "rich")
    (frame,) = elements(reply["html"], "iframe")
    assert (frame["src"], frame["title"]) == (address, "Forest Lab")
    assert (int(frame["width"]), int(frame["height"])) == (reply["width"], reply["height"])


def test_a_lab_link_becomes_a_widget_within_the_size_asked(client):
    query = {"url": SITE + "?seed=42", "maxwidth": 400, "maxheight": 9000, "dnt": 1}
    reply = client.get(SITE + "oembed", params=query).json()
    assert elements(reply["html"], "iframe")[0]["src"] == SITE + "embed?seed=42"
    assert (reply["width"], reply["height"]) == (400, 520)


@pytest.mark.parametrize("scheme", ["https", "https, http"])
def test_any_proxy_can_say_that_the_visitor_uses_https(client, scheme):
    proxy = {"X-Forwarded-Proto": scheme, "X-Forwarded-Host": "lab.example"}
    href = discovered(client.get(SITE + "embed?seed=1", headers=proxy))
    assert href.startswith("https://lab.example/oembed?")
    reply = client.get(href.replace("https://lab.example/", SITE), headers=proxy).json()
    assert reply["provider_url"] == "https://lab.example/"
    assert elements(reply["html"], "iframe")[0]["src"] == "https://lab.example/embed?seed=1"


def test_a_prefix_is_kept(client):
    prefix = {"X-Forwarded-Prefix": "/course/lab"}
    href = discovered(client.get(SITE + "embed?seed=1", headers=prefix))
    assert href.startswith(SITE + "course/lab/oembed?")
    reply = client.get(href.replace("/course/lab", "", 1), headers=prefix).json()
    assert elements(reply["html"], "iframe")[0]["src"] == SITE + "course/lab/embed?seed=1"


@pytest.mark.parametrize(
    "url", ["http://elsewhere.invalid/embed", SITE + "docs", "ftp://testserver/", "http://[", ""]
)
def test_only_this_servers_own_pages_are_described(client, url):
    reply = client.get(SITE + "oembed", params={"url": url})
    assert (reply.status_code, reply.json()["field"]) == (404, "url")


def test_xml_is_not_offered(client):
    assert client.get(SITE + "oembed", params={"url": SITE, "format": "xml"}).status_code == 501


def test_a_link_stays_text_in_the_frames_markup(client):
    address = SITE + 'embed?point="R&D"<5>'
    html = client.get(SITE + "oembed", params={"url": address}).json()["html"]
    assert elements(html, "iframe")[0]["src"] == address
    assert html.count("<") == 2


def test_replies_that_repeat_an_uploads_id_stay_out_of_shared_caches(client):
    page = client.get(SITE + "embed?dataset=a-secret-id")
    for reply in (page, client.get(discovered(page))):
        assert "a-secret-id" in reply.text
        assert "private" in reply.headers["Cache-Control"]


def test_any_page_may_frame_the_widget_unless_the_operator_lists_hosts(make_client):
    headers = make_client().get(SITE + "embed").headers
    assert not {"x-frame-options", "set-cookie"} & set(headers)
    assert "frame-ancestors" not in headers["Content-Security-Policy"]
    listed = make_client(frame_ancestors="https://course.example.edu").get(SITE + "embed").headers
    assert listed["Content-Security-Policy"].endswith("'self' https://course.example.edu")


def test_the_host_script_has_a_stable_address_so_it_is_never_immutable(client):
    reply = client.get(SITE + "embed.js")
    assert reply.headers["Content-Type"].startswith("text/javascript")
    assert reply.headers["Cache-Control"] == "public, max-age=3600"
