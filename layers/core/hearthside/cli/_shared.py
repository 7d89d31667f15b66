"""Options and set-up that the commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from pydantic import BaseModel, ValidationError

from hearthside import wiring
from hearthside.accounts.households import Household
from hearthside.adapters.folder import Folder
from hearthside.adapters.sqlite import SqliteStore
from hearthside.base.services import Services
from hearthside.base.unit import Unit
from hearthside.settings import Settings
from hearthside.wording.words import plain

DEFAULT_PORT = 8700

Command = TypeVar("Command", bound=Callable[..., Any])

_folder_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=click.get_app_dir("hearthside"),
    envvar="HEARTHSIDE_DATA",
    show_default=True,
    help="The folder that holds the households.",
)
_stack_option = click.option(
    "--stack",
    envvar="HEARTHSIDE_STACK",
    expose_value=False,
    callback=lambda ctx, parameter, name: ctx.meta.update(stack=name),
    help="Use this deployed stack, such as Hearthside, in place of the folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def data_option(command: Command) -> Command:
    return _folder_option(_stack_option(command))


def chosen_stack() -> str | None:
    return click.get_current_context().meta.get("stack")


class Served(BaseModel):
    """How the server last ran on a folder, so that commands beside it behave the same."""

    url: str = f"http://127.0.0.1:{DEFAULT_PORT}"
    offline: bool = False


def open_services(data: Path, serving: Served | None = None) -> Services:
    if stack := chosen_stack():
        from hearthside.adapters import deployed

        if serving:
            raise click.UsageError("A stack serves itself. Leave out --stack, and unset HEARTHSIDE_STACK.")
        return deployed.build(deployed.settings_of(deployed.outputs(stack)), data / "copies")
    try:
        settings = Settings()
    except ValidationError as invalid:
        causes = (
            f"{'HEARTHSIDE_' + str(e['loc'][0]).upper() + ': ' if e['loc'] else ''}{e['msg']}"
            for e in invalid.errors()
        )
        raise click.ClickException("; ".join(causes)) from None
    note = data / "served.json"
    try:
        served = serving or (Served.model_validate_json(note.read_bytes()) if note.exists() else Served())
        services = wiring.build(settings, data, served.url, offline=served.offline)
        if serving:
            Folder(data).write(
                note.name, Served(url=services.public_url, offline=serving.offline).model_dump_json().encode()
            )
    except OSError as error:
        raise click.ClickException(f"The folder {data} cannot be used: {error.strerror}.") from None
    return services


def open_household(services: Services, household: str) -> Unit:
    unit = Unit(services, household.strip())
    if not unit.get(Household):
        raise click.ClickException(
            f"There is no household {household!r}. Check its id, and the --data folder."
        )
    return unit


def local_store(data: Path) -> SqliteStore:
    store = open_services(data).store
    if not isinstance(store, SqliteStore):
        raise click.ClickException(
            "This is for a local store. On AWS, use the table's point-in-time recovery."
        )
    return store


def person_named(unit: Unit, name: str) -> str:
    for person in unit.need(Household).people:
        if plain(person.name) == plain(name):
            return person.id
    raise click.ClickException(f"Nobody called {name!r} lives there.")
