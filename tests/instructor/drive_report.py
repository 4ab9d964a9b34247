"""Uses the report of the class in pages.rs, at desktop and phone width, in light and dark."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
RESULTS = Path(sys.argv[1])


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def use_report(page):
    page.goto((RESULTS / "report.html").as_uri())
    assert fits(page)
    expect(page.locator("#attention li").first).to_contain_text("damaged.zip is damaged")
    expect(page.locator(".histogram span")).to_have_text(list("1003000001"))
    expect(page.locator(".rate")).to_contain_text("20%")
    expect(page.locator("#mistakes summary")).to_contain_text("3 students in double · You add")
    page.click("#outputs summary")
    expect(page.locator("#outputs a")).to_have_text(["bob", "copy", "eva"])
    expect(page.locator("#outputs mark").last).to_be_visible()
    expect(page.locator("#identical a")).to_have_text(["bob", "copy"])

    rows = page.locator("tbody tr:visible")
    for first in ["0.00", "10.00"]:
        page.click("th:has-text('Of 10')")
        expect(rows.first.locator("td").nth(1)).to_have_text(first)
        expect(rows.last.locator("td").nth(1)).to_have_text("-")
    page.fill("input", "MUNOZ")
    expect(rows).to_have_count(1)
    page.fill("input", "onclick")
    rows.locator("a").click()
    expect(page.locator("dialog h1")).to_have_text("<b onclick=alert(3)>")
    expect(page.locator("dialog")).to_contain_text("</script><!--<script>alert(1)</script> =1+1")
    page.keyboard.press("Escape")
    page.fill("input", "")
    for link in rows.locator("a").all():
        link.click()
        expect(page.locator("dialog .total")).to_be_visible()
        expect(page.locator("img, [onclick], dialog script")).to_have_count(0)
        page.click("dialog button")


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
    backgrounds = set()
    for width, scheme in [(1280, "light"), (1280, "dark"), (360, "light"), (360, "dark")]:
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        unwanted = []
        for event in ["dialog", "pageerror", "console"]:
            page.on(event, lambda it, unwanted=unwanted: unwanted.append(it))
        page.on("request", lambda it, to=unwanted: it.is_navigation_request() or to.append(it))
        use_report(page)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        for feedback in (RESULTS / "feedback").iterdir():
            page.goto(feedback.as_uri())
            assert fits(page), feedback
        assert not unwanted, unwanted
    assert len(backgrounds) == 2
