import io
import json
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from hearthside.adapters.aws import client
from hearthside.cli._stack import on_a_stack
from hearthside.server.assets import STATIC

ICON_SIZES = (64, 72, 88, 126, 180, 241)
_LISTING = tomllib.loads((files(__package__) / "addon.toml").read_text("utf-8"))
_PICTURE, _PAPER, _INK = "carousel.png", "#faf6f0", "#1f5c55"


def _images() -> dict[str, bytes]:
    try:
        from PIL import Image, ImageDraw, ImageFont
    except ImportError:
        raise click.ClickException("Drawing the icons needs Pillow. Install hearthside[images].") from None
    icon = Image.open(STATIC / "icon-512.png").convert("RGBA")
    picture = Image.new("RGBA", (600, 900), _PAPER)
    picture.alpha_composite(icon.resize((240, 240), Image.Resampling.LANCZOS), (180, 130))
    rows = [(_LISTING["name"], "fraunces", 84, 480)]
    rows += [(line, "atkinson", 40, 600 + 62 * place) for place, line in enumerate(_LISTING["picture"])]
    for text, face, size, top in rows:
        font = ImageFont.truetype(next(STATIC.glob(f"assets/{face}*.woff2")), size)
        font.set_variation_by_axes([500])
        ImageDraw.Draw(picture).text((300, top), text, _INK, font, anchor="mm")
    drawn = {f"icon-{size}.png": icon.resize((size, size), Image.Resampling.LANCZOS) for size in ICON_SIZES}
    saved = {name: io.BytesIO() for name in (*drawn, _PICTURE)}
    for name, image in (drawn | {_PICTURE: picture}).items():
        image.save(saved[name], "png")
    return {name: content.getvalue() for name, content in saved.items()}


def _manifest(site: str) -> dict[str, Any]:
    icons = [{"size": f"{size}x{size}", "uri": f"{site}/addon/icon-{size}.png"} for size in ICON_SIZES]
    picture = {"size": "600x900", "uri": f"{site}/addon/{_PICTURE}", "altText": " ".join(_LISTING["picture"])}
    listing = {
        "default": "DEFAULT",
        "name": {"value": _LISTING["name"]},
        "shortDescription": _LISTING["short"],
        "fullDescription": _LISTING["full"].strip(),
        "examplePhrases": _LISTING["phrases"],
        "privacyAndCompliance": {"privacyPolicyUrl": f"{site}/privacy", "termsOfUseUrl": f"{site}/terms"},
        "mediaAssets": {"icons": {"light": icons}, "carouselImages": [picture]},
    }
    endpoint = {"type": "HTTPS", "uri": f"{site}/mcp"}
    return {
        "manifestVersion": "1.0",
        "storeListing": {"distributionCountries": ["US"], "locales": {"en-US": listing}},
        "integrations": [{"type": "MCP", "config": {"endpoints": {"default": endpoint}}}],
    }


@click.command()
@on_a_stack
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default="addon-package", show_default=True
)
def addon(outputs: dict[str, str], out: Path) -> None:
    """Write a deployed stack's Alexa+ add-on package, and publish its images on the stack's site."""
    images = _images()
    manifest = json.dumps(_manifest(outputs["public_url"]), indent=2) + "\n"
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name, content in (images | {"addon.json": manifest.encode()}).items():
            (out / name).write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"The folder {out} cannot be used: {error.strerror}.") from None
    for name, content in images.items():
        client("s3", attempts=3).put_object(
            Bucket=outputs["pages_bucket"], Key=f"addon/{name}", Body=content, ContentType="image/png"
        )
    click.echo(f"Wrote {out / 'addon.json'} and published its images. docs/linking.md has the next steps.")
