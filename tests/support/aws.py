"""AWS, as moto plays it."""

from contextlib import contextmanager

import boto3
from moto import mock_aws

from hearthside.adapters import aws


@contextmanager
def mocked_aws():
    aws.client.cache_clear()
    with mock_aws():
        yield
    aws.client.cache_clear()


def create_tables():
    def keys(partition, sort):
        return [{"AttributeName": partition, "KeyType": "HASH"}, {"AttributeName": sort, "KeyType": "RANGE"}]

    def typed(**types):
        return [{"AttributeName": name, "AttributeType": kind} for name, kind in types.items()]

    db, table = boto3.client("dynamodb"), {"KeySchema": keys("pk", "sk"), "BillingMode": "PAY_PER_REQUEST"}
    due = {
        "IndexName": "due",
        "KeySchema": keys("shard", "due"),
        "Projection": {"ProjectionType": "KEYS_ONLY"},
    }
    attributes = typed(pk="S", sk="S", shard="S", due="N")
    db.create_table(
        TableName="records", AttributeDefinitions=attributes, GlobalSecondaryIndexes=[due], **table
    )
    db.create_table(TableName="fleeting", AttributeDefinitions=typed(pk="S", sk="S"), **table)
    return "records", "fleeting"
