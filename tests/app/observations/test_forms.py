"""An administrator's forms."""

import re

import pytest
from fastapi import HTTPException
from hypothesis import given
from hypothesis import strategies as st

from app.forms.checking import KEYS, TypedForm, checked_form
from tests.helpers.databases import on_sqlite
from tests.helpers.observations import answer, begin, note, release, words


def section(title="Talk", prompts=("Who spoke?",), **tags):
    return {"title": title, "prompts": prompts, "tags": [{"name": name, "key": key} for name, key in tags.items()]}


def add(admin, name="Our form", **tags):
    assert admin.act("/admin/forms", json={"name": name, "sections": [section(**tags)]}).status_code == 204
    return re.findall(r'href="(/admin/forms/\w{32})"', admin.get("/admin/forms").text)[-1]


def test_changing_or_deleting_a_form_changes_no_observation(site, owner, peer, admin, lecture):
    form, second = add(admin, Joke="j", Pause="p"), site.new_user("second@example.edu")
    form_id, seen = form.rpartition("/")[2], admin.seen(form, form)
    first = begin(owner, peer, lecture, form=form_id)
    note(peer, first, "", tag="j")
    answer(peer, first, 0, "Mostly you")
    release(peer, first)
    finished = words(owner.get(first))
    assert all(text in finished for text in ("Who spoke? Mostly you", "0:05 Joke"))

    changed = {"name": "Newer", "sections": [section(prompts=["What else?"], Story="j", Joke="k")], "seen": seen}
    assert [admin.act(form, json=changed).status_code for _ in range(2)] == [204, 409]
    later = begin(owner, second, lecture, form=form_id, email="second@example.edu")
    assert admin.save("/admin/forms", f"{form}/delete").status_code == 303
    assert words(owner.get(first)) == finished
    assert "What else?" in second.get(later).text
    note(second, later, "", tag="k")
    release(second, later)
    assert all(text in words(owner.get(first)) for text in ("Joke 7% 7% 100%", "left out: Pause, Story"))


@on_sqlite
def test_shipped_forms_can_be_copied_and_withdrawn_but_one_form_stays(owner, admin, lecture):
    def offer(form_id, is_offered):
        return admin.submit(f"/admin/forms/{form_id}/offer", is_offered=is_offered).status_code

    assert 'value="Clicker groups (CG)"' in admin.get("/admin/forms/new?copy=copus").text
    assert admin.act("/admin/forms/copus", json={"name": "Mine", "sections": [section()]}).status_code == 409
    assert "already a form" in admin.act("/admin/forms", json={"name": "copus", "sections": [section()]}).text
    assert [offer("copus", "false"), offer("general", "false")] == [303, 409]
    assert "COPUS" not in owner.get(f"{lecture}/observations").text
    assert offer("copus", "true") == 303
    assert "Smith, Jones, Gilbert and Wieman" in owner.get(f"{lecture}/observations").text


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ([section(prompts=[" "])], "at least one prompt or tag"),
        ([section(title="")], "each section a title"),
        ([section(), section("talk")], "Two sections"),
        ([section(A="q"), section("More", B="\N{FULLWIDTH LATIN CAPITAL LETTER Q}")], "the key Q"),
        ([section(A="é")], "one letter"),
        ([section(A="12")], "one letter"),
        ([section(**{"": "q"})], "has no name"),
        ([section(Joke="", joke="")], "twice"),
        ([section(prompts=["?"] * 41)], "at most"),
        ([section(**{f"Tag {number}": "" for number in range(37)})], "at most"),
    ],
)
def test_a_faulty_form_is_refused_with_its_cause(sections, cause):
    with pytest.raises(HTTPException, match=cause):
        checked_form(TypedForm(name="Ours", sections=sections))


@given(st.permutations(KEYS), st.lists(st.booleans(), min_size=1, max_size=len(KEYS)))
def test_every_tag_gets_a_key_of_its_own(keys, are_chosen):
    typed = {f"Tag {key}": key.upper() * is_chosen for key, is_chosen in zip(keys, are_chosen, strict=False)}
    form = checked_form(TypedForm(name="Ours", sections=[section(**typed), {}]))
    assert list(form.tag_names.values()) == list(typed)
    assert all(typed[name].lower() in ("", key) for key, name in form.tag_names.items())
