"""The assembly as CloudFormation and Lambda will see it. Making it has already run cdk-nag."""

import pytest

from cdk_app import layers


def test_a_function_past_the_size_limit_fails_the_build(tmp_path):
    folders = {
        name: tmp_path / name for name in ("base", "web", "encoder", "agent", "images", "core", "code")
    }
    for folder in folders.values():
        folder.mkdir()
    built = layers.Built(folders, folders["code"], tmp_path)
    with (folders["images"] / "big").open("wb") as file:
        file.truncate(layers.LIMIT_BYTES)
    assert layers.check_sizes(built)["background"] == layers.LIMIT_BYTES

    (folders["code"] / "handler.py").write_text("\n")

    with pytest.raises(layers.BuildFailed, match=r"but background is 250 MB\. "):
        layers.check_sizes(built)
