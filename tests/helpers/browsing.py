"""Waiting until a page in a browser is ready to be used."""


def wait_until_drawn(page):
    """Chromium drops keys until it has drawn the page."""
    page.wait_for_function("() => performance.getEntriesByName('first-contentful-paint').length")


def go(page, name, role="link"):
    """Clicks, and waits until the next page's scripts have run."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).last.click()
