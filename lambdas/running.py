"""What the functions that hold the features share, built once for each process."""

from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import cast

from hearthside.adapters import deployed
from hearthside.adapters.causes import CausedStore
from hearthside.base.services import Model, ModelFailed, Verdict
from lambdas.observing import measure


class _Counted:
    def __init__(self, model: Model) -> None:
        self._model = model

    def ask(
        self, instructions: str, untrusted: str, shape: type[Verdict], *, jpeg: bytes | None = None
    ) -> Verdict:
        try:
            return self._model.ask(instructions, untrusted, shape, jpeg=jpeg)
        except ModelFailed:
            measure("ClaudeFailed")
            raise


settings = deployed.Deployed()
_built = deployed.build(settings, Path(mkdtemp()))
services = replace(_built, count=measure, model=_built.model and _Counted(_built.model))
store = cast(CausedStore, services.store)
