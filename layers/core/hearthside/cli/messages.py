import json
from pathlib import Path

import click

from hearthside.circle.messages import Message
from hearthside.cli._shared import data_option, json_option, open_household, open_services


@click.command()
@click.argument("household")
@data_option
@json_option
def messages(household: str, data: Path, as_json: bool) -> None:
    """List a household's outgoing messages, oldest first."""
    services = open_services(data)
    listed = [
        {
            "to": message.to,
            "channel": message.channel,
            "text": message.text_with_link(services.public_url),
            "state": message.state,
            "allowed_by": str(message.consent),
            "at": message.created.isoformat(),
        }
        for message in open_household(services, household).all(Message)
    ]
    if as_json:
        click.echo(json.dumps(listed))
        return
    for each in listed:
        # Quoted, so that nobody's words can drive the terminal.
        click.echo("{at:.19} to {to} by {channel}, {state}, allowed by {allowed_by}: {text!r}".format(**each))
    if not listed:
        click.echo("No messages.")
