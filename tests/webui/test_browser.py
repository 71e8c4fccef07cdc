"""The page in real Chromium, served by the real command."""

import csv
import json
import shutil

import pytest

from benchmarks.load import serving
from tests.webui import corpus

playwright = pytest.importorskip("playwright.sync_api", reason="needs the browser extra")
axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs the browser extra")
expect = playwright.expect
expect.set_options(timeout=20_000)

CLUSTERS = ".clusters [data-cluster]"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def address(browser, index):
    with serving("serve", "--index", index.location) as (url, _):
        yield url


@pytest.fixture
def visit(browser, address):
    """Opens a page. Whatever the test does there, nothing may fail or come from elsewhere."""
    faults = []

    def visit(path="/?q=jaguar&k=3", **settings):
        page = browser.new_context(base_url=address, **settings).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "404" in line.text or faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


def size(page, number):
    return int(page.locator(f'.clusters [data-cluster="{number}"] .count').inner_text())


def assert_chosen(page, number):
    row = page.locator(f'.clusters [data-cluster="{number}"]')
    expect(row.get_by_role("link")).to_have_attribute("aria-current", "true")
    chips = page.locator(".results .chip").all_inner_texts()
    assert set(chips) == {row.locator(".label").inner_text()}


@pytest.mark.parametrize("javascript", [True, False])
def test_search_choose_split_gather_and_go_back(visit, javascript):
    page = visit("/", java_script_enabled=javascript)
    page.get_by_role("searchbox").fill("jaguar")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("jaguar")
    expect(page.locator(".card")).to_have_count(page.locator(CLUSTERS).count())
    first, second, label = (
        size(page, 1),
        size(page, 2),
        page.locator(".card bdi").first.inner_text(),
    )

    page.locator(CLUSTERS).first.get_by_role("link").click()
    assert_chosen(page, 1)
    page.get_by_role("link", name="Split").click()
    page.reload()
    expect(page.locator("h1")).to_have_text(label)
    expect(page.locator(".summary")).to_contain_text(f"{first} results")
    page.go_back()
    assert_chosen(page, 1)

    page.get_by_role("checkbox").nth(0).check()
    page.get_by_role("checkbox").nth(1).check()
    page.get_by_role("button", name="Gather").click()
    expect(page.locator(".summary")).to_contain_text(f"{first + second} results")
    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link").click()
    expect(page.locator(".summary")).to_contain_text(f"{corpus.TOTAL} results")


def test_fewer_more_settings_and_filters(visit):
    page = visit()
    page.get_by_role("link", name="More clusters").click()
    expect(page.locator(".stepper h2")).to_have_text("4 clusters")
    page.get_by_role("link", name="Fewer clusters").click()
    expect(page.locator(".stepper h2")).to_have_text("3 clusters")

    page.get_by_text("Settings").click()
    page.get_by_label("Method").select_option("kmeans")
    page.get_by_label("Results").fill("60")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url("/?q=jaguar&method=kmeans&top=60")
    expect(page.get_by_label("Method")).to_have_value("kmeans")

    cats = page.locator(".facet a", has_text="cats")
    count = cats.locator(".count").inner_text()
    cats.click()
    expect(page.locator(".all .count")).to_have_text(count)
    page.get_by_role("link", name="Remove the filter").click()
    expect(page.locator(".all .count")).to_have_text("60")


@pytest.mark.parametrize(
    ("tab", "mark"),
    [
        ("Treemap", ".wide {}"),
        ("Map", "{} text"),
        ("Dendrogram", ".names {} text"),
        ("Why", "{} path"),
    ],
)
def test_a_click_in_a_picture_chooses_the_cluster(visit, tab, mark):
    def colour(element):
        return element.evaluate("e => getComputedStyle(e).getPropertyValue('--solid')")

    page = visit()
    page.locator(".tabs").get_by_text(tab, exact=tab == "Map").last.click()
    mark = page.locator(".picture").locator(mark.format('[data-cluster="2"]'))
    rows = page.locator(CLUSTERS)
    assert colour(mark) == colour(rows.nth(1)) != colour(rows.nth(0))
    mark.click()
    assert_chosen(page, 2)


def test_a_score_sets_k_and_a_dot_opens_its_document(visit):
    page = visit("/?q=jaguar&view=why")
    page.get_by_role("link", name="2 clusters:").first.click()
    expect(page.locator(".stepper h2")).to_have_text("2 clusters")
    expect(page.locator(".scores [aria-current]")).to_contain_text("2 clusters")

    page = visit("/?q=jaguar&view=map", java_script_enabled=False)
    page.get_by_role("link", name="Draw the map").click()
    expect(page.locator("circle")).to_have_count(corpus.TOTAL)
    lowest = max(page.locator("circle").all(), key=lambda dot: float(dot.get_attribute("cy")[:-1]))
    title = lowest.locator("..").text_content().strip()
    lowest.click()
    expect(page.locator("h1")).to_have_text(title)


def test_exports_and_the_original_file(visit):
    def download(name):
        with page.expect_download() as started:
            page.get_by_role("link", name=name).click()
        return started.value.path().read_text("utf-8-sig")

    page = visit()
    titles = [row["title"] for row in csv.DictReader(download("CSV").splitlines(keepends=True))]
    assert len(titles) == len(json.loads(download("JSON"))["results"]) == corpus.TOTAL
    assert f"'{corpus.MARKUP['title']}" in titles

    page.goto("/?q=title:note")
    page.locator(".title").click()
    assert download("Download the original") == corpus.NOTE


def test_markup_in_a_document_or_a_query_stays_text(visit):
    def assert_inert():
        assert page.evaluate("window.ran") is None
        expect(page.locator("body script, main img, .side img, [href^=javascript]")).to_have_count(
            0
        )

    page = visit("/")
    page.get_by_role("searchbox").fill(query := f'"></title>lease {corpus.SCRIPT}')
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(query)
    expect(page.get_by_role("searchbox")).to_have_value(query)
    for tab in page.locator(".tabs a").all():
        tab.click()
        expect(page.locator(".waiting")).to_have_count(0)
        assert_inert()
    page.locator(".results .title", has_text="<script>").click()
    expect(page.locator("h1")).to_have_text(corpus.MARKUP["title"])
    expect(page.locator(".text")).to_have_text(corpus.MARKUP["text"])
    expect(page.locator("article .about")).to_contain_text(corpus.MARKUP["url"])
    assert_inert()


def test_the_keyboard_is_enough(visit):
    page = visit("/")
    page.keyboard.press("/")
    page.keyboard.type("jaguar\n")
    page.wait_for_url("/?q=jaguar")
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator('.clusters [data-cluster="2"] a:focus').count():
            break
    page.keyboard.press("Enter")
    assert_chosen(page, 2)


@pytest.mark.parametrize(
    "settings",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}],
    ids=["light", "dark phone"],
)
def test_every_page_is_accessible_and_fits(visit, settings):
    def check():
        expect(page.locator(".waiting")).to_have_count(0)
        found = axe.Axe().run(page).response["violations"]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in found], page.url
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    page = visit("/?q=jaguar&k=15&top=45", **settings)
    canvas = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(canvas[4:].split(",")[0]) < 128) == (settings["color_scheme"] == "dark")
    page.get_by_text("Settings").press("Enter")
    check()
    page.keyboard.press("Escape")
    page.locator(".title").first.click()
    check()
    for state in [
        "view=treemap&k=15&cluster=1",
        "view=map&into=1.2&only=tags:odd",
        "view=tree",
        "view=why",
        "q=jagaur",
        "cluster=99",
    ]:
        page.goto(f"/?q=jaguar&top=45&{state}")
        check()
