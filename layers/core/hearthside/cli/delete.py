from pathlib import Path

import click

from hearthside.accounts.erasure import erase
from hearthside.accounts.households import Household
from hearthside.cli._shared import data_option, open_household, open_services
from hearthside.wording.words import plain


@click.command()
@click.argument("household")
@click.option("--person", help="Only this person, by name.")
@click.confirmation_option(prompt="This cannot be undone, and nobody will be alerted for them again. Delete?")
@data_option
def delete(household: str, person: str | None, data: Path) -> None:
    """Delete a household or one person wholly, with pending work and tokens."""
    unit = open_household(open_services(data), household)
    named = [each.id for each in unit.need(Household).people if plain(each.name) == plain(person or "")]
    if person is not None and not named:
        raise click.ClickException(f"Nobody called {person!r} lives there.")
    erase(unit.services, unit.partition, named[0] if named else "")
    click.echo("Deleted.")
