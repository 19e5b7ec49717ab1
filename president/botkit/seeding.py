"""Seeds the global generators of a bot's process: that of `random`, and NumPy's."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from random import seed as seed_random
from types import ModuleType
from typing import Any

_NUMPY_RANDOM = "numpy.random"


class Seeder:
    """Seeds both. It is an import hook too, as a bot may first import NumPy in mid-game."""

    def __init__(self) -> None:
        self._seed = 0
        sys.meta_path.insert(0, self)

    def seed(self, seed: int) -> None:
        self._seed = seed
        seed_random(seed)
        self._seed_numpy(sys.modules.get(_NUMPY_RANDOM))

    def _seed_numpy(self, module: Any) -> None:
        if hasattr(module, "seed"):  # a thread of the bot's may still be importing it
            module.seed(self._seed % 2**32)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name != _NUMPY_RANDOM or not (spec := PathFinder.find_spec(name, path)):
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, then=self._seed_numpy)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, then: Callable[[ModuleType], None]) -> None:
        super().__init__(name, path)
        self._then = then

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._then(module)
