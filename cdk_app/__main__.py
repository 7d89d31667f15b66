"""`python -m cdk_app synth` and `python -m cdk_app deploy`."""

from pathlib import Path

import click

from cdk_app import ROOT, layers
from cdk_app.deployment import Deployment, placeholders

OUT = ROOT / "cdk.out"


def assemble(deployment: Deployment, target: layers.Target, out: Path) -> None:
    try:
        built = layers.build(target)
        sizes = layers.check_sizes(built)
    except layers.BuildFailed as failure:
        raise click.ClickException(str(failure)) from None
    click.echo(
        "Unzipped, of 250 MB: " + ", ".join(f"{name} {size / 2**20:.0f}" for name, size in sizes.items())
    )
    from cdk_app.app import synthesise  # The CDK takes seconds to load.

    synthesise(deployment, built, target.version, out)


@click.group()
def main() -> None:
    """Hearthside on AWS."""


@main.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=OUT)
@click.option("--runnable", is_flag=True, help="Where Lambda's own build cannot run here, make one that can.")
def synth(out: Path, runnable: bool) -> None:
    """Build the layers and write the templates, with placeholder settings and no account."""
    target = layers.runnable_target() if runnable else layers.lambda_target()
    if not target.platform:
        click.echo(f"Not checked: Lambda's own build, which needs Python {layers.RUNTIME} on x86_64 Linux.")
    elif not target.python:
        click.echo(f"Not checked: the size with bytecode, which only Python {layers.RUNTIME} can compile.")
    assemble(placeholders(), target, out)
    click.echo(f"The templates are in {out}.")


if __name__ == "__main__":
    main()
