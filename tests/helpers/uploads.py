"""The requests of a resumable upload."""

TUS = {"Tus-Resumable": "1.0.0"}
CHUNK = TUS | {"Content-Type": "application/offset+octet-stream"}


def begin(person, size):
    return person.post("/uploads", headers=TUS | {"Upload-Length": str(size), "X-CSRF-Token": person.token()})


def patch(person, url, offset, content):
    return person.patch(
        url, content=content, headers=CHUNK | {"Upload-Offset": str(offset), "X-CSRF-Token": person.token()}
    )
