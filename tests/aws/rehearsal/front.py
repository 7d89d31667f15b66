"""CloudFront and API Gateway, following the template's own behaviours and routes."""

import base64
import json
import mimetypes
import subprocess
import time
import uuid
from fnmatch import fnmatchcase

from werkzeug import Response

from tests.aws.rehearsal.policies import may_invoke
from tests.aws.rehearsal.templates import ACCOUNT, arn

# The ids of CloudFront's managed policies.
_CACHING_DISABLED = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"
_ALL_VIEWER_EXCEPT_HOST = "b689b0a8-53d0-40ab-baf2-68738e2966ac"


def respond(templates, distribution, invoke, request):
    config = templates.of("CloudFront::Distribution")[distribution]["DistributionConfig"]
    matching = (
        each for each in config.get("CacheBehaviors", []) if fnmatchcase(request.path, each["PathPattern"])
    )
    behaviour = next(matching, config["DefaultCacheBehavior"])
    origin = next(each for each in config["Origins"] if each["Id"] == behaviour["TargetOriginId"])
    if request.method not in behaviour.get("AllowedMethods", ("GET", "HEAD")):
        return Response("CloudFront does not allow this method here", 403)
    if "S3OriginConfig" in origin:
        response = _page(templates, origin, _rewritten(templates, behaviour, request.path))
    else:
        assert (behaviour["CachePolicyId"], behaviour["OriginRequestPolicyId"]) == (
            _CACHING_DISABLED,
            _ALL_VIEWER_EXCEPT_HOST,
        )
        added = {each["HeaderName"]: each["HeaderValue"] for each in origin["OriginCustomHeaders"]}
        viewer = {"cloudfront-viewer-address": f"{request.headers.get('x-viewer', '203.0.113.9')}:51000"}
        response = _gateway(templates, origin["DomainName"], invoke, request, added | viewer)
    policy = templates.of("CloudFront::ResponseHeadersPolicy")[behaviour["ResponseHeadersPolicyId"]]
    security = policy["ResponseHeadersPolicyConfig"]["SecurityHeadersConfig"]
    response.headers.setdefault(
        "content-security-policy", security["ContentSecurityPolicy"]["ContentSecurityPolicy"]
    )
    return response


def _rewritten(templates, behaviour, path):
    for association in behaviour.get("FunctionAssociations", []):
        code = templates.of("CloudFront::Function")[association["FunctionARN"]]["FunctionCode"]
        script = f"{code}; process.stdout.write(handler({json.dumps({'request': {'uri': path}})}).uri)"
        path = subprocess.check_output(["node", "--eval", script], text=True)
    return path


def _page(templates, origin, path):
    for upload in templates.resources.values():
        own = upload.get("Properties", {})
        if f"{own.get('DestinationBucketName')}.s3" == origin["DomainName"]:
            file = templates.asset(own["SourceObjectKeys"][0]) / path[1:]
            if file.is_file():
                return Response(file.read_bytes(), mimetype=mimetypes.guess_type(path)[0])
    return Response("S3 has no such file", 403)


def _gateway(templates, host, invoke, request, added):
    api = host.partition(".")[0]
    routes = {each["RouteKey"]: each for each in templates.of("ApiGatewayV2::Route", ApiId=api).values()}
    wanted = (key for key in routes if fnmatchcase(f"ANY {request.path}", key.replace("{proxy+}", "?*")))
    key = next(wanted, "$default")
    if key not in routes:
        return Response('{"message":"Not Found"}', 404)
    integration = templates.of("ApiGatewayV2::Integration")[
        routes[key]["Target"].removeprefix("integrations/")
    ]
    called = key if key == "$default" else request.method + key.removeprefix("ANY ")
    if not may_invoke(
        templates, integration["IntegrationUri"], "apigateway", arn("execute-api", f"{api}/$default/{called}")
    ):
        return Response('{"message":"Internal Server Error"}', 500)
    event = _event(request, host, key, integration["PayloadFormatVersion"])
    event["headers"] |= added
    result = invoke(integration["IntegrationUri"], event)
    body = base64.b64decode(result["body"]) if result["isBase64Encoded"] else result["body"]
    cookies = [("set-cookie", cookie) for cookie in result.get("cookies", [])]
    return Response(body, result["statusCode"], [*result["headers"].items(), *cookies])


def _event(request, host, route, version):
    edge = "198.51.100.1"
    headers = {name.lower(): value for name, value in request.headers} | {
        "host": host,
        "x-forwarded-port": "443",
        "x-forwarded-proto": "https",
    }
    cookies = headers.pop("cookie", None)
    textual = request.is_json or request.mimetype.startswith("text/")
    event = {
        "version": version,
        "routeKey": route,
        "rawPath": request.path,
        "rawQueryString": request.query_string.decode(),
        "headers": headers,
        "requestContext": {
            "accountId": ACCOUNT,
            "domainName": host,
            "http": {
                "method": request.method,
                "path": request.path,
                "protocol": "HTTP/1.1",
                "sourceIp": edge,
            },
            "requestId": uuid.uuid4().hex,
            "routeKey": route,
            "stage": "$default",
            "timeEpoch": int(time.time() * 1000),
        },
        "isBase64Encoded": bool(request.get_data()) and not textual,
    }
    if body := request.get_data():
        event["body"] = (body if textual else base64.b64encode(body)).decode(errors="replace")
    return event | ({"cookies": cookies.split("; ")} if cookies else {})
