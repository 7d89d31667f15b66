from contextlib import ExitStack, closing
from pathlib import Path

import click

from hearthside.accounts import restoring
from hearthside.adapters.sqlite import DECISIONS, SavedRows, SqliteStore
from hearthside.base.store import StoreUnavailable
from hearthside.cli._shared import chosen_stack, data_option, open_services


@click.command()
@click.argument("backup")
@data_option
def restore(backup: str, data: Path) -> None:
    """Bring back what was lost from a backup. Whatever was changed, withdrawn or deleted since stays so.

    BACKUP is a file or, on AWS, the table that point-in-time recovery made.
    """
    try:
        services = open_services(data)
    except StoreUnavailable as error:
        if chosen_stack():
            raise
        raise click.ClickException(
            f"The store in {data} cannot be used ({error}). If it is damaged, stop the server, "
            "move every file there whose name has .db in it to another folder, and run this again. "
            f"Move the {DECISIONS} files too only if that fails: they hold later withdrawals."
        ) from None
    with ExitStack() as files:
        copies: list[restoring.Saved]
        if isinstance(services.store, SqliteStore):
            copies = [
                files.enter_context(closing(_opened(file))) for file in (Path(backup), data / DECISIONS)
            ]
            unheard_of = not copies[1].partitions()
            files.enter_context(services.store.in_bulk())
        else:
            from hearthside.adapters.dynamodb import SavedTable

            copies = [SavedTable(backup)]
            unheard_of = False
        homes = restoring.restore(services, copies)
    click.echo(
        f"Restored. Households: {homes['restored']} brought back, {homes['kept']} already here, "
        f"{homes['deleted']} left deleted."
    )
    if unheard_of and homes["restored"]:
        click.echo(
            f"This folder knew nothing newer than the backup. If the old folder's {DECISIONS} survives, "
            "restore that too, so that later withdrawals and deletions hold."
        )


def _opened(file: Path) -> SavedRows:
    if not file.expanduser().is_file():
        raise click.ClickException(f"There is no file {file}. Nothing was changed.")
    try:
        return SavedRows(file.expanduser())
    except ValueError:
        raise click.ClickException(f"{file} is not a whole Hearthside backup. Nothing was changed.") from None
