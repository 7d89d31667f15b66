"""The `hearthside` command. Each module here holds the command of its name, imported only when used."""

import ast
import gc
from importlib import import_module
from importlib.resources import files
from pkgutil import iter_modules
from typing import Any

import click

from hearthside.base.store import StoreUnavailable


def _summary(name: str) -> str:
    """A command's first sentence, read from its source: importing them all would take seconds."""
    module = ast.parse((files(__name__) / f"{name}.py").read_bytes())
    [command] = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == name]
    return (ast.get_docstring(command) or "").split(". ")[0].removesuffix(".")


class _Text(click.types.StringParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return str(value).encode().decode()
        except UnicodeEncodeError:
            self.fail("it is not UTF-8 text. Check the terminal's encoding.", param, ctx)


def _check_text(command: click.Command) -> None:
    """Have every text argument refuse bytes that nothing could store. A path may hold any."""
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _Text()
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _check_text(inner)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        # Words to be graded may be an emergency, so `check` reads what it can of them.
        if cmd_name != "check":
            _check_text(command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> Any:
        # Loading makes many objects and little garbage, so Python's default of 700 collects far too often.
        gc.set_threshold(20_000)
        try:
            return super().invoke(ctx)
        except StoreUnavailable as error:
            raise click.ClickException(f"The store cannot be used ({error}).") from error


@click.group(cls=_Commands)
@click.version_option(package_name="hearthside")
def main() -> None:
    """A voice companion that keeps a household safe without taking over."""
