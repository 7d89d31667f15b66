from pathlib import Path

import click

from hearthside.base.records import new_id
from hearthside.cli._shared import data_option, local_store


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def restore(file: Path, data: Path) -> None:
    """Put a backup in place of the local store. What was there is kept beside it."""
    store, before = local_store(data), data / f"before-restore-{new_id()[:6]}.db"
    try:
        store.restore(file, keeping=before)
    except ValueError:
        raise click.ClickException(f"{file} is not a whole Hearthside backup. Nothing was changed.") from None
    click.echo(f"Restored. What was there is in {before}.")
