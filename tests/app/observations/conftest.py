import pytest

from app.timeline.model import Result
from tests.helpers.lessons import built_lesson


@pytest.fixture
def peer(site):
    return site.new_user("peer@example.edu")


@pytest.fixture
def admin(site):
    return site.new_user("admin@example.edu", is_admin=True)


@pytest.fixture
def lecture(site, owner):
    return site.lecture_with(owner, Result(built_lesson()), title="Week 1", course="Optics", date="2020-10-01")
