"""For commands that mean something only on a deployed stack."""

from collections.abc import Callable
from functools import wraps

import click
from botocore.exceptions import BotoCoreError, ClientError

from hearthside.adapters import deployed


def on_a_stack(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the stack's outputs first."""

    @click.option("--stack", envvar="HEARTHSIDE_STACK", default="Hearthside", show_default=True)
    @wraps(command)
    def run(stack: str, **options: object) -> None:
        try:
            command(deployed.outputs(stack), **options)
        except (BotoCoreError, ClientError) as error:
            raise click.ClickException(f"{error}. Check your AWS credentials, and try again.") from None

    return run
