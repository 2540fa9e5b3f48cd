import re

from app.web.application import ROUTERS
from simulation.clients import token_of
from simulation.talks import talk

LECTURE = "/lectures/{lecture_id}"
OPEN = {"/login", "/logout", "/join/{token}", "/api/openapi.json", "/sso", "/sso/callback"}
# What a colleague may do besides looking. Any other route that changes something is the owner's.
CODERS = ("/corrections", "/notes", "/imports", "/situations")
OWNERS_PAGES = ("/areas", "/clips", "/removals")


def test_every_route_as_everyone(site, owner):
    url = site.lecture_with(owner, talk(), title="Private title", course="Optics")
    people = {
        name: site.new_user(f"{name}@example.edu", name == "admin")
        for name in ("stranger", "admin", "viewer", "coder", "former", "course-viewer", "course-coder", "uploader")
    }
    for name, role in (("viewer", "viewer"), ("coder", "coder"), ("former", "coder")):
        owner.submit(f"{url}/shares", email=f"{name.upper()}@example.edu", role=role)
    owner.submit(f"{url}/shares/withdraw", email="former@example.edu")
    for name, role in (("course-viewer", "viewer"), ("course-coder", "coder"), ("former", "coder")):
        owner.submit("/course/shares", name="Optics", email=f"{name}@example.edu", role=role)
    owner.submit("/course/shares/withdraw", name="Optics", email="former@example.edu")
    owner.submit("/course/shares", name="Another course", email="stranger@example.edu", role="coder")
    owner.submit("/account/uploaders", email="uploader@example.edu")
    people |= {"nobody": site.visitor(), "owner": owner}
    tokens = {name: token_of(person) for name, person in people.items() if name != "nobody"}
    values = {"lecture_id": url.rpartition("/")[2], "recording_id": owner.recordings(url)[0].rpartition("/")[2]}
    routes = [(route.path, *route.methods) for router in ROUTERS for route in router.routes if route.path not in OPEN]
    described = owner.get("/api/openapi.json").json()["paths"]
    routes += [(path, method.upper()) for path, methods in described.items() for method in methods]
    assert len(routes) > 50

    for name, person in people.items():
        bearer, csrf = {"Authorization": f"Bearer {tokens.get(name)}"}, {"X-CSRF-Token": person.token()}
        for pattern, method in routes:
            if name == "owner" and (pattern == f"{LECTURE}/delete" or method == "DELETE"):
                continue
            headers = bearer if pattern.startswith("/api/v1") else csrf
            response = person.request(
                method, re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], "0"), pattern), headers=headers
            )
            wanted = expected(name.removeprefix("course-"), method, pattern.removeprefix("/api/v1"))
            is_hidden = response.status_code == 404 and "no such lecture" in response.text
            found = (
                "hidden"
                if is_hidden
                else {401: "sign in", 403: "refused", 500: "error"}.get(response.status_code, "let in")
            )
            assert found == wanted, (name, method, pattern)
            assert name.endswith(("owner", "viewer", "coder")) or "Private title" not in response.text


def expected(name, method, path):
    if name == "nobody":
        return "sign in"
    if not path.startswith(LECTURE):
        return "refused" if path.startswith("/admin") and name != "admin" else "let in"
    if name not in ("owner", "viewer", "coder"):
        return "hidden"
    rest = path.removeprefix(LECTURE)
    if rest.startswith("/observations/"):  # none has that id; tests/app/observations tries real ones
        return "let in"
    is_looking = (method == "GET" and not rest.endswith(OWNERS_PAGES)) or rest.endswith("/fallback")
    needs = "coder" if rest.startswith(CODERS) else "viewer" if is_looking else "owner"
    ranks = ["viewer", "coder", "owner"]
    return "let in" if ranks.index(name) >= ranks.index(needs) else "refused"


def test_a_shared_report_shows_nothing_of_lectures_that_are_not_shared(site, owner):
    site.lecture_with(owner, talk(), title="Unshared week", course="Optics", date="2026-10-01")
    url = site.lecture_with(owner, talk(), course="Optics", date="2026-10-08")
    colleague = site.new_user("b@example.edu")
    assert "Nobody here" in owner.submit(f"{url}/shares", email="c@example.edu", role="viewer").text
    owner.submit(f"{url}/shares", email="b@example.edu", role="viewer")
    assert ["Unshared week" in person.get(f"{url}/report").text for person in (owner, colleague)] == [True, False]
    assert url in colleague.get("/").text


def test_the_api_from_upload_to_report(site, owner, short_lecture_video):
    script, lectures = site.visitor(), "/api/v1/lectures"
    assert owner.get(lectures).status_code == 401, "a cookie is no token"
    script.headers["Authorization"] = f"Bearer {token_of(owner)}"
    assert script.get("/account").status_code == 401, "a token is no cookie"
    created = script.post(lectures, params={"filename": "Week 3.mp4"}, content=short_lecture_video.read_bytes())
    url = f"{lectures}/{created.json()['id']}"
    assert (script.get(url).json()["state"], script.get(f"{url}/timeline").status_code) == ("pending", 409)
    site.work()
    assert [(found["title"], found["state"], found["progress"]) for found in script.get(lectures).json()] == [
        ("Week 3", "done", 1)
    ]
    assert len(script.get(f"{url}/timeline").json()["seats"]) == 4
    assert script.get(f"{url}/report.pdf").content.startswith(b"%PDF")
    assert f"{lectures}/{{lecture_id}}/timeline" in script.get("/api/openapi.json").json()["paths"]
    assert (script.delete(url).status_code, script.get(url).status_code) == (204, 404)
    owner.submit(
        "/account/tokens/revoke", token_id=re.search(r'name="token_id" value="(\w+)"', owner.get("/account").text)[1]
    )
    assert script.get(lectures).status_code == 401
