"""The HTTP API. Its routes are added late, as the functions must first be told its address."""

import json

from aws_cdk import Aws
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from cdk_app.functions import log_group
from cdk_app.reasons import excuse

MCP_ROUTE = "ANY /mcp"
# No path, which may hold a link's secret, and no caller's address.
_ACCESS_LOG = json.dumps(
    {
        "correlation_id": "$context.requestId",
        "route": "$context.routeKey",
        "status": "$context.status",
        "latency": "$context.responseLatency",
    }
).replace('"$context.responseLatency"', "$context.responseLatency")


def rates(quota: int) -> dict[str, int]:
    """Requests a second. Each route has its own allowance, so a flood of one leaves the others theirs."""
    return {
        MCP_ROUTE: min(10 * quota, 8000),
        "ANY /l/{proxy+}": min(quota, 200),
        # A turn holds its function for seconds while Claude thinks.
        "ANY /host/{proxy+}": min(quota // 5, 100),
        "$default": min(2 * quota, 1500),
    }


class Gateway(Construct):
    def __init__(self, scope: Construct) -> None:
        super().__init__(scope, "Gateway")
        self.api = gateway.HttpApi(self, "Api", api_name=Aws.STACK_NAME, create_default_stage=False)
        self.host = f"{self.api.api_id}.execute-api.{Aws.REGION}.{Aws.URL_SUFFIX}"
        self.log = log_group(self, "AccessLog")

    def route(self, api: lambda_.IFunction, host: lambda_.IFunction, quota: int) -> None:
        to_api, to_host = self._integrate("Api", api), self._integrate("Host", host)
        stage = gateway.CfnStage(
            self,
            "Stage",
            api_id=self.api.api_id,
            stage_name="$default",
            auto_deploy=True,
            access_log_settings=gateway.CfnStage.AccessLogSettingsProperty(
                destination_arn=self.log.log_group_arn, format=_ACCESS_LOG
            ),
            route_settings={
                key: {"ThrottlingRateLimit": rate, "ThrottlingBurstLimit": min(2 * rate, 4000)}
                for key, rate in rates(quota).items()
            },
        )
        for key in rates(quota):
            name = key.removeprefix("ANY ").strip("/$").partition("/")[0]
            target = to_host if name == "host" else to_api
            route = gateway.CfnRoute(self, name, api_id=self.api.api_id, route_key=key, target=target)
            excuse(route, "The function checks the bearer token, link or cookie against the store.", "APIG4")
            stage.node.add_dependency(route)

    def _integrate(self, name: str, function: lambda_.IFunction) -> str:
        # Not the CDK's own grant, whose pattern wants a path and so leaves out the default route.
        function.add_permission(
            "Gateway",
            principal=iam.ServicePrincipal("apigateway.amazonaws.com"),
            source_arn=f"arn:{Aws.PARTITION}:execute-api:{Aws.REGION}:{Aws.ACCOUNT_ID}:{self.api.api_id}/*",
        )
        integration = gateway.CfnIntegration(
            self,
            f"To{name}",
            api_id=self.api.api_id,
            integration_type="AWS_PROXY",
            integration_uri=function.function_arn,
            payload_format_version="2.0",
        )
        return f"integrations/{integration.ref}"
