"""The steps of an observation, as its pages send them."""

import html
import io
import json
import re

from pypdf import PdfReader


def ask(owner, lecture, email="peer@example.edu", form="general", focus="My questions"):
    """Gives the observation's address."""
    response = owner.submit(f"{lecture}/observations", email=email, form_id=form, focus=focus)
    assert response.status_code == 303, response.text
    return response.headers["Location"]


def begin(owner, observer, lecture, **request):
    address = ask(owner, lecture, **request)
    assert observer.submit(f"{address}/accept").status_code == 303
    return address


def note(observer, address, text, seconds=5, **fields):
    return observer.act(f"{address}/marks", data={"text": text, "start_ms": 1000 * seconds} | fields)


def answer(observer, address, prompt, text):
    page = observer.get(address).text
    seen = re.search(rf'data-prompt="{prompt}".*?name="seen" value="(\w+)"', page, re.DOTALL)[1]
    return observer.act(f"{address}/answers", data={"prompt": prompt, "text": text, "seen": seen})


def tick(observer, address, **intervals_by_key):
    for key, intervals in intervals_by_key.items():
        for number in intervals:
            fields = {"tag": key, "start_ms": 120_000 * number + 7, "is_ticked": True}
            assert observer.act(f"{address}/ticks", data=fields).status_code == 204


def release(observer, address):
    assert observer.save(f"{address}/preview", f"{address}/release").status_code == 303


def released(owner, observer, lecture, text="A long wait", **request):
    address = begin(owner, observer, lecture, **request)
    note(observer, address, text)
    release(observer, address)
    return address


def agree_on(owner, observer, address, step):
    assert owner.save(address, f"{address}/next-step", text=step).status_code == 303
    assert observer.save(address, f"{address}/agree").status_code == 303


def page_data(page, name):
    return json.loads(re.search(rf'id="{name}-data">(.*?)</script>', page, re.DOTALL)[1])


def words(response):
    """Of a page or a PDF, with single spaces."""
    assert response.status_code == 200, response.text
    if response.content.startswith(b"%PDF"):
        text = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(response.content)).pages)
    else:
        text = html.unescape(re.sub(r"<[^>]+>", " ", response.text))
    return " ".join(text.split())


def waiting_for(person):
    found = re.search(r'id="waiting-title".*?<ul class="rows">(.*?)</ul>', person.get("/").text, re.DOTALL)
    return [html.unescape(status) for status in re.findall(r'">([^<]+)</a>', found[1])] if found else []
