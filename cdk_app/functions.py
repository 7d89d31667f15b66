"""The functions, each with its own role, which may write its own log and nothing else until granted."""

from collections.abc import Mapping, Sequence
from typing import Any

from aws_cdk import Duration, RemovalPolicy
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from constructs import Construct

from cdk_app.layers import Built
from cdk_app.reasons import excuse
from cdk_app.shapes import SHAPES


def log_group(scope: Construct, name: str) -> logs.LogGroup:
    return logs.LogGroup(
        scope, name, retention=logs.RetentionDays.ONE_MONTH, removal_policy=RemovalPolicy.DESTROY
    )


def allow(function: lambda_.IFunction, actions: Sequence[str], resources: Sequence[str], **more: Any) -> None:
    function.add_to_role_policy(iam.PolicyStatement(actions=actions, resources=resources, **more))


class Functions(Construct):
    def __init__(self, scope: Construct, built: Built, version: str, namespace: str) -> None:
        super().__init__(scope, "Functions")
        self._namespace = namespace
        self._runtime = lambda_.Runtime(
            f"python{version}", lambda_.RuntimeFamily.PYTHON, supports_snap_start=True
        )
        self._code = lambda_.Code.from_asset(str(built.code))
        self._layers = {
            name: lambda_.LayerVersion(self, f"{name}Layer", code=lambda_.Code.from_asset(str(folder)))
            for name, folder in built.layers.items()
        }
        self.all: dict[str, lambda_.Function] = {}

    def add(self, name: str, environment: Mapping[str, str], **more: Any) -> lambda_.Function:
        module, megabytes, seconds, layers = SHAPES[name]
        log = log_group(self, f"{name}Log")
        role = iam.Role(self, f"{name}Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
        log.grant_write(role)
        function = self.all[name] = lambda_.Function(
            self,
            name,
            runtime=self._runtime,
            architecture=lambda_.Architecture.X86_64,
            code=self._code,
            handler=f"lambdas.{module}.handler",
            layers=[self._layers[layer] for layer in layers],
            memory_size=megabytes,
            timeout=Duration.seconds(seconds),
            role=role,
            log_group=log,
            tracing=lambda_.Tracing.ACTIVE,
            environment={
                "POWERTOOLS_SERVICE_NAME": "hearthside",
                "POWERTOOLS_METRICS_NAMESPACE": self._namespace,
                "ORT_DISABLE_TELEMETRY": "1",
                "OPENBLAS_NUM_THREADS": "1",
                **{f"HEARTHSIDE_{key.upper()}": value for key, value in environment.items()},
            },
            **more,
        )
        excuse(role, "X-Ray's, Transcribe's and ListStreams' actions take no resource.", "IAM5[Resource::*]")
        excuse(function, "The layers hold wheels and bytecode for exactly this version.", "L1")
        return function
