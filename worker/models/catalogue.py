"""The models that Lectern uses, each pinned to its maker's files."""

from pathlib import Path

from app.languages import EUROPEAN
from app.settings import SpeechModel
from worker.models.downloads import HubFile, MediaPipeFile
from worker.models.files import ConvertedModel, Model, ModelFile


# The converters import large libraries, and are seldom needed.
def _convert_whisper(source: Path, target: Path) -> None:
    from worker.models.whisper_conversion import convert_whisper

    convert_whisper(source, target)


def _convert_parakeet(source: Path, target: Path) -> None:
    from worker.models.parakeet.conversion import convert_parakeet

    convert_parakeet(source, target)


PEOPLE = ModelFile(
    "detr-resnet-50.safetensors",
    HubFile("facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"),
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
POSE = ModelFile(
    "pose_landmark_full.tflite",
    MediaPipeFile("pose_landmark/pose_landmark_full.tflite"),
    "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
)
FACE = ModelFile(
    "face_detection_short_range.tflite",
    MediaPipeFile("face_detection/face_detection_short_range.tflite"),
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
)
PATCHES = ModelFile(
    "dinov2-small.safetensors",
    HubFile("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"),
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
VOICES = ModelFile(
    "pyannote-segmentation-3.0.onnx",
    HubFile("onnx-community/pyannote-segmentation-3.0", "733a93b6473d019a773298e08cefa686894b1854", "onnx/model.onnx"),
    "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
)
_MINILM = ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42")
SENTENCES = ModelFile(
    "multilingual-minilm.safetensors",
    HubFile(*_MINILM),
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
)
SENTENCE_TOKENS = ModelFile(
    "multilingual-minilm-tokenizer.json",
    HubFile(*_MINILM, "tokenizer.json"),
    "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
)
PARAKEET = ConvertedModel(
    "parakeet-v3",
    "nvidia/parakeet-tdt-0.6b-v3",
    "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    {
        "model.safetensors": "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
        "tokenizer.json": "bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91",
    },
    _convert_parakeet,
)
WHISPERS = {
    "tiny": ConvertedModel(
        "whisper-tiny",
        "openai/whisper-tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        {
            "model.safetensors": "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            "config.json": "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
            "generation_config.json": "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
            "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        },
        _convert_whisper,
    ),
    "base": ConvertedModel(
        "whisper-base",
        "openai/whisper-base",
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        {
            "model.safetensors": "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            "config.json": "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
            "generation_config.json": "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
            "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        },
        _convert_whisper,
    ),
    "small": ConvertedModel(
        "whisper-small",
        "openai/whisper-small",
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        {
            "model.safetensors": "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            "config.json": "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
            "generation_config.json": "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
            "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        },
        _convert_whisper,
    ),
    "large-v3-turbo": ConvertedModel(
        "whisper-large-v3-turbo",
        "openai/whisper-large-v3-turbo",
        "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
        {
            "model.safetensors": "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
            "config.json": "c5b526b3e3cd64cd8940dabb45e8ba726629e22d8ed389c29b552f9140daf04a",
            "generation_config.json": "cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c",
            "tokenizer.json": "297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd",
        },
        _convert_whisper,
    ),
}
LANGUAGE_DETECTOR = WHISPERS["base"]


def recogniser_for(language: str, speech_model: SpeechModel) -> ConvertedModel:
    if speech_model != "auto":
        return WHISPERS[speech_model]
    return PARAKEET if language in EUROPEAN else WHISPERS["large-v3-turbo"]


def starting_models(speech_model: SpeechModel) -> list[Model]:
    """Those that most lectures need. The rest are fetched at their first use."""
    usual: list[Model] = [PEOPLE, POSE, FACE, PATCHES, VOICES, SENTENCES, SENTENCE_TOKENS, PARAKEET, LANGUAGE_DETECTOR]
    return _once_each([*usual, recogniser_for("en", speech_model)])


def all_models(speech_model: SpeechModel) -> list[Model]:
    return _once_each([*starting_models(speech_model), recogniser_for("ja", speech_model)])


def _once_each(models: list[Model]) -> list[Model]:
    return list({model.name: model for model in models}.values())
