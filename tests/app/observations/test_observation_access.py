from app.observations.access import OBSERVATION
from app.web.application import ROUTERS
from simulation.talks import talk
from tests.helpers.databases import on_sqlite
from tests.helpers.observations import begin, note, released

pytestmark = on_sqlite
ROUTES = [
    (route.path.removeprefix(OBSERVATION), *route.methods)
    for router in ROUTERS
    for route in router.routes
    if route.path.startswith(OBSERVATION)
]
FOR_BOTH = {"", "/observation.pdf", "/replies", "/next-step", "/agree"}
INSTRUCTORS = {"/delete", "/reopen"}  # any other route is the observer's


def test_every_route_of_a_draft_and_a_released_observation_as_everyone(site, owner, peer, admin, lecture):
    others = {name: site.new_user(f"{name}@example.edu") for name in ("stranger", "viewer", "coder", "second")}
    for role in ("viewer", "coder"):
        owner.submit(f"{lecture}/shares", email=f"{role}@example.edu", role=role)
    released(owner, others["second"], lecture, email="second@example.edu")
    draft, done = begin(owner, peer, lecture, form="copus"), released(owner, peer, lecture, "zebra")
    mark_id = note(peer, draft, "zebra").json()["id"]
    assert len(ROUTES) >= 17

    def outcomes(person, addresses=(draft, done), but=()):
        headers, found = {"X-CSRF-Token": person.token()}, {}
        for rest, method in (route for route in ROUTES if route[0] not in but):
            for address in addresses:
                response = person.request(method, address + rest.format(mark_id=mark_id), headers=headers)
                assert person is peer or (person is owner and address == done) or b"zebra" not in response.content
                names = {401: "sign in", 403: "refused", 404: "hidden", 500: "error"}
                is_mark_elsewhere = "note has been deleted" in response.text
                found.setdefault(
                    "let in" if is_mark_elsewhere else names.get(response.status_code, "let in"), set()
                ).add(rest)
        return found

    every = {rest for rest, _ in ROUTES}
    assert outcomes(site.visitor()) == {"sign in": every}
    for person in (admin, *others.values()):
        assert outcomes(person) == {"hidden": every}
    assert outcomes(owner) == {"let in": FOR_BOTH | INSTRUCTORS, "refused": every - FOR_BOTH - INSTRUCTORS}
    assert outcomes(peer, but=["/decline"]) == {"let in": every - INSTRUCTORS - {"/decline"}, "refused": INSTRUCTORS}
    own_lecture = site.lecture_with(others["stranger"], talk())
    assert outcomes(others["stranger"], [done.replace(lecture, own_lecture)]) == {"hidden": every}
    assert "zebra" in peer.get(draft).text
    owner.submit(f"{lecture}/shares/withdraw", email="peer@example.edu")
    assert outcomes(peer) == {"hidden": every}
    for person in (admin, others["viewer"], others["coder"]):
        pages = ("/", "/observations", lecture, f"{lecture}/observations", "/admin/forms")
        assert not any("/observations/" in person.get(path).text.replace("/js/observations/", "") for path in pages)
