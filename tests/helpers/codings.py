"""An import's page, used as a browser would."""

import re


def form_of(person, page):
    """The fields that the page's form would send untouched."""
    text = person.get(page).text
    menus = re.findall(r'<select name="target".*?</select>', text, re.S)
    chosen = [re.search(r'value="([^"]+)" selected', menu) for menu in menus]
    return {
        "seen": re.search(r'name="seen" value="([^"]+)"', text)[1],
        "target": [option[1] if option else "none" for option in chosen],
    }


def submit_import(person, page, action="", **fields):
    return person.submit(page + action, **form_of(person, page) | fields)


def apply_file(person, lecture, content, name="timeline.csv"):
    """Imports and applies a file, and gives its page's address."""
    received = person.upload(content, name, f"{lecture}/imports")
    assert received.status_code == 201, received.text
    page = received.json()["url"]
    assert submit_import(person, page, applies="true").status_code == 303
    return page
