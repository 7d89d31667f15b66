"""Whole files, in an S3 bucket."""

from pathlib import Path

from botocore.exceptions import BotoCoreError, ClientError

from hearthside.adapters.aws import client
from hearthside.adapters.folder import Folder
from hearthside.base.store import StoreUnavailable


class Bucket:
    """Keeps a local copy of each file that it fetches, and downloads again only after a change."""

    def __init__(self, bucket: str, copies: Path) -> None:
        self._bucket = bucket
        self._copies = Folder(copies)
        self._etags: dict[str, str] = {}

    def write(self, name: str, content: bytes) -> None:
        client("s3", read_seconds=30, attempts=3).put_object(Bucket=self._bucket, Key=name, Body=content)

    def fetch(self, name: str) -> Path | None:
        unchanged = {"IfNoneMatch": self._etags[name]} if name in self._etags else {}
        try:
            reply = client("s3", attempts=2).get_object(Bucket=self._bucket, Key=name, **unchanged)
            self._copies.write(name, reply["Body"].read())
            self._etags[name] = reply["ETag"]
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if code == "NoSuchKey":
                return None
            if code != "304":
                raise StoreUnavailable(code) from error
        except BotoCoreError as error:
            raise StoreUnavailable(type(error).__name__) from error
        return self._copies.fetch(name)

    def delete(self, name: str) -> None:
        client("s3", attempts=2).delete_object(Bucket=self._bucket, Key=name)
        self._copies.delete(name)
        self._etags.pop(name, None)
