"""What the functions that hold the features share, built once for each process."""

from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import cast

from hearthside.adapters import deployed
from hearthside.adapters.dynamodb import DynamoStore
from lambdas.observing import measure

settings = deployed.Deployed()
services = replace(deployed.build(settings, Path(mkdtemp())), count=measure)
store = cast(DynamoStore, services.store)
