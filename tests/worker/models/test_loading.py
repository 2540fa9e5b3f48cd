"""A process holds the models of the sound or those of the picture, and both only while it works on both."""

from app.settings import Settings
from worker.models.loading import Models


def test_models_are_freed_once_only_the_other_kind_is_at_work():
    models = Models(Settings())
    vars(models).update(people="of the picture", voices="of the sound")

    def held():
        return sorted(vars(models).keys() & {"people", "voices"})

    listening = models.room_for(picture=False)
    listening.__enter__()
    assert held() == ["voices"]
    with models.room_for(picture=True):
        vars(models)["people"] = "loaded again"
        assert held() == ["people", "voices"]
        listening.__exit__(None, None, None)
        assert held() == ["people"]
    assert held() == ["people"], "the next piece needs them"
    models.make_room_for_labelling()
    assert held() == []
