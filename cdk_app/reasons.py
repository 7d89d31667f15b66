"""Each exception to cdk-nag's rules is made beside the resource, with its reason."""

from aws_cdk import Acknowledgment, Validations
from constructs import IConstruct


def excuse(resource: IConstruct, reason: str, *rules: str) -> None:
    for rule in rules:
        Validations.of(resource).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))
