"""CloudFront: the pages and the gateway on one origin, and the card sandbox on another."""

from pathlib import Path
from typing import cast

from aws_cdk import Aws, CfnElement, Duration, RemovalPolicy, Stack
from aws_cdk import aws_certificatemanager as acm
from aws_cdk import aws_cloudfront as cloudfront
from aws_cdk import aws_cloudfront_origins as origins
from aws_cdk import aws_s3_deployment as upload
from constructs import Construct

from cdk_app.data import private_bucket
from cdk_app.deployment import Deployment
from cdk_app.functions import log_group
from cdk_app.reasons import excuse

FUNCTION_PATHS = (
    "/mcp",
    "/api/*",
    "/host/*",
    "/l/*",
    "/calendar/*",
    "/health",
    "/account*",
    "/signin*",
    "/oauth/*",
    "/privacy",
    "/terms",
    "/.well-known/*",
)
_NEVER_FRAMED = "frame-ancestors 'none'"
# S3 has no folders, so it cannot answer /family/ with /family/index.html.
_FOLDER_PAGES = r"""function handler(event) {
  var request = event.request;
  if (!request.uri.includes(".")) request.uri = request.uri.replace(/\/?$/, "/index.html");
  return request;
}"""


class Site(Construct):
    def __init__(self, scope: Construct, deployment: Deployment, gateway_host: str, pages: Path) -> None:
        super().__init__(scope, "Site")
        self.bucket = private_bucket(self, "Pages", RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE)
        # The stack's id is random, and is in no template or reply.
        to_functions = cloudfront.BehaviorOptions(
            origin=origins.HttpOrigin(gateway_host, custom_headers={"hearthside-edge": Aws.STACK_ID}),
            allowed_methods=cloudfront.AllowedMethods.ALLOW_ALL,
            cache_policy=cloudfront.CachePolicy.CACHING_DISABLED,
            origin_request_policy=cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
            viewer_protocol_policy=cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
            response_headers_policy=self._headers("FunctionHeaders", f"default-src 'none'; {_NEVER_FRAMED}"),
        )
        # Each page states the rest of its own policy. Naming the site's exact address would make a cycle.
        framed_by = f"frame-ancestors https://{deployment.domain or '*.cloudfront.net'}"
        self.sandbox = cloudfront.Distribution(
            self, "Sandbox", default_behavior=self._static("Sandbox", framed_by)
        )
        self.sandbox_url = f"https://{self.sandbox.domain_name}"
        certificate = deployment.certificate_arn
        self.main = cloudfront.Distribution(
            self,
            "Main",
            default_behavior=self._static("Main", _NEVER_FRAMED, self._folder_pages()),
            additional_behaviors=dict.fromkeys(FUNCTION_PATHS, to_functions),
            domain_names=[deployment.domain] if deployment.domain else None,
            certificate=acm.Certificate.from_certificate_arn(self, "Certificate", certificate)
            if certificate
            else None,
        )
        self.url = f"https://{deployment.domain or self.main.domain_name}"
        excuse(self, "Family may be in any country.", "CFR1")
        excuse(self, "The gateway throttles each route, and could be reached past a firewall here.", "CFR2")
        excuse(self, "Access logs would hold links' secrets and people's addresses.", "CFR3")
        excuse(self, "CloudFront fixes the TLS policy of its own names. A domain gets TLS 1.2.", "CFR4")
        self._upload(pages)

    def _static(
        self, name: str, content_policy: str, *rewrites: cloudfront.FunctionAssociation
    ) -> cloudfront.BehaviorOptions:
        return cloudfront.BehaviorOptions(
            origin=origins.S3BucketOrigin.with_origin_access_control(self.bucket),
            viewer_protocol_policy=cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
            response_headers_policy=self._headers(f"{name}Headers", content_policy),
            function_associations=list(rewrites) or None,
        )

    def _folder_pages(self) -> cloudfront.FunctionAssociation:
        code = cloudfront.FunctionCode.from_inline(_FOLDER_PAGES)
        return cloudfront.FunctionAssociation(
            event_type=cloudfront.FunctionEventType.VIEWER_REQUEST,
            function=cloudfront.Function(
                self, "FolderPages", code=code, runtime=cloudfront.FunctionRuntime.JS_2_0
            ),
        )

    def _headers(self, name: str, content_policy: str) -> cloudfront.ResponseHeadersPolicy:
        """A function's own headers win."""
        return cloudfront.ResponseHeadersPolicy(
            self,
            name,
            security_headers_behavior=cloudfront.ResponseSecurityHeadersBehavior(
                content_security_policy=cloudfront.ResponseHeadersContentSecurityPolicy(
                    content_security_policy=content_policy, override=False
                ),
                content_type_options=cloudfront.ResponseHeadersContentTypeOptions(override=True),
                referrer_policy=cloudfront.ResponseHeadersReferrerPolicy(
                    referrer_policy=cloudfront.HeadersReferrerPolicy.SAME_ORIGIN, override=False
                ),
                strict_transport_security=cloudfront.ResponseHeadersStrictTransportSecurity(
                    access_control_max_age=Duration.days(365), override=True
                ),
            ),
        )

    def _upload(self, pages: Path) -> None:
        upload.BucketDeployment(
            self,
            "Upload",
            sources=[upload.Source.asset(str(pages))],
            destination_bucket=self.bucket,
            # A release reaches everyone within a minute, with nothing to invalidate.
            cache_control=[upload.CacheControl.max_age(Duration.minutes(1))],
            # A page that is already open may still ask for the last release's files.
            prune=False,
            log_group=log_group(self, "UploadLog"),
            memory_limit=512,
        )
        uploader = next(
            child for child in Stack.of(self).node.children if "CDKBucketDeployment" in child.node.id
        )
        bucket = Stack.of(self).get_logical_id(cast(CfnElement, self.bucket.node.default_child))
        excuse(
            uploader,
            "The CDK's own uploader, which runs only during a deploy, on its assets and the pages' bucket.",
            "L1",
            "IAM4[Policy::arn:<AWS::Partition>:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole]",
            *(
                f"IAM5[Action::s3:{verb}*]"
                for verb in ("Abort", "DeleteObject", "GetBucket", "GetObject", "List")
            ),
            "IAM5[Resource::arn:<AWS::Partition>:s3:::cdk-hnb659fds-assets-<AWS::AccountId>-<AWS::Region>/*]",
            f"IAM5[Resource::<{bucket}.Arn>/*]",
        )
