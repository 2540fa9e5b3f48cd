"""Work that a test process does once, where the product would do it every time.

The real models still see every new input. Servers and workers that tests start as processes take no shortcut.
"""

import hashlib
import threading
from copy import deepcopy
from functools import cache, cached_property
from types import SimpleNamespace

import numpy as np
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from app.accounts import service
from worker.models import files, loading
from worker.models.catalogue import POSE
from worker.models.loading import Models
from worker.models.runtime import Network
from worker.models.text import TextReader

MAX_KEPT_BYTES = 100_000  # of one output: larger ones would fill the memory


def hash_passwords_cheaply(patch):
    """A hash states its own cost, so real servers accept these, and this accepts theirs."""
    patch.setattr(service, "_passwords", PasswordHash([Argon2Hasher(time_cost=1, memory_cost=8, parallelism=1)]))


def check_each_model_file_once(patch):
    checksum, known = files._checksum, {}

    def remembered(paths):
        key = tuple((path, path.stat().st_ino, path.stat().st_size, path.stat().st_mtime_ns) for path in paths)
        if key not in known:
            known[key] = checksum(paths)
        return known[key]

    patch.setattr(files, "_checksum", remembered)


def load_each_model_once(patch):
    for name, loader in list(vars(Models).items()):
        if isinstance(loader, cached_property):
            patch.setattr(Models, name, _shared(loader.func))
    patch.setattr(loading, "ParakeetRecogniser", _loaded_once(loading.ParakeetRecogniser))


def _loaded_once(recogniser):
    load = cache(lambda folder: recogniser(folder, 2))
    return lambda folder, threads: load(folder.resolve())


def _shared(load):
    loaded = {}

    def model(models):
        folder = (models.folder / POSE.name).resolve().parent  # some tests link to the files from another folder
        if folder not in loaded:
            loaded[folder] = load(models)
        return loaded[folder]

    return property(model)


def read_each_text_once(patch):
    """One text reader serves every piece, in turn."""
    reader, lock, known = TextReader(1), threading.Lock(), {}

    def read(picture):
        with lock:
            if (key := _digest(picture)) not in known:
                known[key] = reader.read(picture)
            return deepcopy(known[key])

    patch.setattr(Models, "text", SimpleNamespace(read=read))


def run_each_network_once_per_input(patch):
    """Many tests analyse the same footage."""
    infer, known = Network.__call__, {}

    def remembered(network, *inputs):
        key = (network, *(_digest(array) for array in inputs))
        outputs = known.get(key) or infer(network, *inputs)
        if sum(output.nbytes for output in outputs) <= MAX_KEPT_BYTES:
            known[key] = outputs
        return tuple(output.copy() for output in outputs)

    patch.setattr(Network, "__call__", remembered)


def _digest(array):
    return np.shape(array), hashlib.sha256(np.ascontiguousarray(array)).digest()
