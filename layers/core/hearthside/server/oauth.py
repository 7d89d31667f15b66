"""OAuth 2.1 on Authlib's protocol code. Storage and the rules of a link are in accounts/linking.py."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from authlib.oauth2 import rfc6749, rfc7009, rfc7591, rfc7636
from authlib.oauth2.rfc6749.requests import JsonPayload, OAuth2Payload
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import JSONResponse, Response

from hearthside.accounts import clients, linking
from hearthside.accounts.grants import Grant, Linking
from hearthside.base.records import digest, new_id
from hearthside.base.services import Services
from hearthside.base.unit import Unit
from hearthside.settings import LOOPBACK

SCOPE = "hearthside"
DISCOVERY_SCOPE = "mcp:service"
AUTH_METHODS = ["client_secret_basic", "client_secret_post", "none"]
MAX_REDIRECTS = 10


def resource_of(services: Services) -> str:
    return f"{services.public_url}/mcp"


def metadata(site: str) -> dict[str, Any]:
    """RFC 8414."""
    return {
        "issuer": site,
        "authorization_endpoint": f"{site}/oauth/authorize",
        "token_endpoint": f"{site}/oauth/token",
        "registration_endpoint": f"{site}/oauth/register",
        "revocation_endpoint": f"{site}/oauth/revoke",
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token", "client_credentials"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "scopes_supported": [SCOPE, DISCOVERY_SCOPE],
    }


def may_redirect_to(uri: str) -> bool:
    """https, this machine, or an app's own scheme. Never a script, and never plain http to anywhere else."""
    parts = urlsplit(uri)
    web = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
    return len(uri) <= 500 and not parts.fragment and ((web and bool(parts.hostname)) or "." in parts.scheme)


class _Fields(OAuth2Payload, JsonPayload):
    def __init__(self, fields: ImmutableMultiDict[str, Any]) -> None:
        self._fields = fields

    @property
    def data(self) -> dict[str, Any]:
        return dict(self._fields)

    @property
    def datalist(self) -> dict[str, list[Any]]:
        return {name: self._fields.getlist(name) for name in self._fields}


class Request(rfc6749.OAuth2Request[Any, Any]):
    def __init__(self, method: str, site: str, headers: Any, fields: ImmutableMultiDict[str, Any]) -> None:
        super().__init__(method, site, headers=headers)
        self.payload = _Fields(fields)

    @property
    def form(self) -> Mapping[str, str]:
        return self.payload.data

    @property
    def args(self) -> Mapping[str, str]:
        return self.payload.data


@dataclass(frozen=True)
class _Client(rfc6749.ClientMixin):
    record: clients.Client

    def get_client_id(self) -> str:
        return self.record.id

    def get_default_redirect_uri(self) -> str | None:
        return self.record.redirect_uris[0] if len(self.record.redirect_uris) == 1 else None

    def get_allowed_scope(self, scope: str | None) -> str:
        # The person's consent decides what a link may do, so whatever a host asks for it gets the one scope.
        return SCOPE

    def check_redirect_uri(self, redirect_uri: str) -> bool:
        return redirect_uri in self.record.redirect_uris

    def check_client_secret(self, client_secret: str) -> bool:
        return hmac.compare_digest(self.record.secret or "", digest(client_secret))

    def check_endpoint_auth_method(self, method: str, endpoint: str) -> bool:
        return (method == "none") == (self.record.secret is None)

    def check_response_type(self, response_type: str) -> bool:
        return response_type == "code"

    def check_grant_type(self, grant_type: str) -> bool:
        return grant_type != "client_credentials" or self.record.known


@dataclass(frozen=True)
class _Held(rfc6749.AuthorizationCodeMixin, rfc6749.TokenMixin):
    """A code or token that a host presented, with the link that it belongs to."""

    text: str
    link: Linking
    code_challenge_method = "S256"

    @property
    def code_challenge(self) -> str:
        return self.link.code_challenge

    def get_redirect_uri(self) -> str | None:
        return self.link.redirect_uri

    def get_scope(self) -> str:
        return self.link.scope

    def check_client(self, client: _Client) -> bool:
        return self.link.client == client.record.id


@dataclass(frozen=True)
class Consent:
    """A grant that someone agreed to, and the transaction that will hold it."""

    unit: Unit
    grant: Grant


class _WrongResource(rfc6749.OAuth2Error):
    error = "invalid_target"


class _AlwaysS256(rfc7636.CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD = ["S256"]

    def is_code_challenge_required(self, request: rfc6749.OAuth2Request[Any, Any]) -> bool:
        return True


class _CodeGrant(rfc6749.AuthorizationCodeGrant[_Client, Any, _Held]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS
    server: "Server"

    def validate_requested_scope(self) -> None:
        self.server.check_resource(self.request)

    def generate_authorization_code(self) -> str:
        asked, consent = self.request.payload, self.request.user
        link = Linking(
            client=self.request.client.record.id,
            resource=resource_of(self.server.services),
            # A host may repeat its own scope when it refreshes, and must not be refused for it.
            scope=" ".join(dict.fromkeys([SCOPE, *(asked.scope or "")[:200].split()])),
            code="",
            redirect_uri=asked.redirect_uri,
            code_challenge=asked.data["code_challenge"],
        )
        return linking.begin(consent.unit, consent.grant, link)

    def save_authorization_code(self, code: str, request: rfc6749.OAuth2Request[Any, Any]) -> None:
        """It commits with the consent."""

    def query_authorization_code(self, code: str, client: _Client) -> _Held | None:
        link = linking.by_code(self.server.services, code)
        return _Held(code, link) if link and link.client == client.record.id else None

    def authenticate_user(self, authorization_code: _Held) -> _Held:
        return authorization_code

    def delete_authorization_code(self, authorization_code: _Held) -> None:
        """It was spent in the transaction that issued the tokens."""


class _RefreshGrant(rfc6749.RefreshTokenGrant[_Client, Any, _Held]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS
    server: "Server"

    def authenticate_refresh_token(self, refresh_token: str) -> _Held | None:
        link = linking.by_token(self.server.services, refresh_token)
        return _Held(refresh_token, link) if link else None

    def authenticate_user(self, refresh_token: _Held) -> _Held:
        return refresh_token

    def revoke_old_credential(self, refresh_token: _Held) -> None:
        """Rotation happened in the transaction that issued the tokens."""


class _DiscoveryGrant(rfc6749.ClientCredentialsGrant[_Client, Any]):
    TOKEN_ENDPOINT_AUTH_METHODS = ["client_secret_basic", "client_secret_post"]


class _Revocation(rfc7009.RevocationEndpoint[_Client, Any, _Held]):
    server: Any

    def query_token(self, token_string: str, token_type_hint: str) -> _Held | None:
        link = linking.by_token(self.server.services, token_string, access_too=True)
        return _Held(token_string, link) if link else None

    def revoke_token(self, token: _Held, request: rfc6749.OAuth2Request[Any, Any]) -> None:
        linking.revoke(self.server.services, token.text)


class _Registration(rfc7591.ClientRegistrationEndpoint[_Client]):
    server: Any

    def authenticate_token(self, request: rfc6749.JsonRequest) -> bool:
        """Anyone may register. A client can do nothing until someone consents."""
        return True

    def get_server_metadata(self) -> dict[str, Any]:
        offered = metadata(self.server.site)
        del offered["scopes_supported"]
        return offered

    def generate_client_id(self, request: rfc6749.JsonRequest) -> str:
        return new_id()

    def save_client(
        self, client_info: dict[str, Any], client_metadata: dict[str, Any], request: rfc6749.JsonRequest
    ) -> _Client:
        uris, secret = client_metadata.get("redirect_uris") or [], client_info.get("client_secret")
        if not 0 < len(uris) <= MAX_REDIRECTS or not all(may_redirect_to(uri) for uri in uris):
            raise rfc7591.InvalidRedirectURIError()
        name = "".join(filter(str.isprintable, str(client_metadata.get("client_name") or "")))[:40].strip()
        record = clients.Client(
            id=client_info["client_id"],
            name=name or urlsplit(uris[0]).hostname or urlsplit(uris[0]).scheme,
            redirect_uris=uris,
            secret=digest(secret) if secret else None,
        )
        clients.save_client(self.server.services, record, clients.UNLINKED_LIFE)
        return _Client(record)


class Server(rfc6749.AuthorizationServer[_Client, Any, Response]):
    """`site` is the address that the host reached, which on a laptop may be either name for loopback."""

    defer_anonymous_errors = False

    def __init__(self, services: Services, site: str) -> None:
        super().__init__()
        self.services, self.site = services, site
        self.register_grant(_CodeGrant, [_AlwaysS256()])
        self.register_grant(_RefreshGrant)
        self.register_grant(_DiscoveryGrant)
        self.register_endpoint(_Revocation())
        self.register_endpoint(_Registration())
        self.register_token_generator("default", self._tokens)

    def query_client(self, client_id: str) -> _Client | None:
        record = clients.find_client(self.services, client_id)
        return _Client(record) if record else None

    def check_resource(self, request: rfc6749.OAuth2Request[Any, Any]) -> None:
        """RFC 8707: a token is only ever for this server."""
        ours = (self.site, f"{self.site}/mcp")
        if any(asked.rstrip("/") not in ours for asked in request.payload.datalist.get("resource", [])):
            raise _WrongResource("This server issues tokens only for itself.")

    def _tokens(
        self, grant_type: str, client: _Client, user: _Held | None, request: Request, **unused: object
    ) -> dict[str, Any]:
        self.check_resource(request)
        if user is None:
            token, life = clients.issue_discovery_token(self.services, client.record), clients.DISCOVERY_LIFE
            return {
                "access_token": token,
                "token_type": "Bearer",
                "expires_in": life.seconds,
                "scope": DISCOVERY_SCOPE,
            }
        spend = linking.redeem if grant_type == "authorization_code" else linking.refresh
        if not (tokens := spend(self.services, user.text)):
            raise rfc6749.InvalidGrantError()
        if not client.record.known:
            clients.save_client(self.services, client.record, clients.LINKED_LIFE)
        return {
            "access_token": tokens.access,
            "refresh_token": tokens.refresh,
            "token_type": "Bearer",
            "expires_in": linking.ACCESS_LIFE.seconds,
            "scope": user.link.scope,
        }

    def save_token(self, token: dict[str, Any], request: rfc6749.OAuth2Request[Any, Any]) -> None:
        """Tokens are stored as they are made."""

    def send_signal(self, name: str, *args: Any, **kwargs: Any) -> None:
        """Nothing listens."""

    def create_oauth2_request(self, request: Request) -> Request:
        return request

    def create_json_request(self, request: Any) -> Any:
        return request

    def handle_response(
        self, status: int | None, body: dict[str, Any] | str | None, headers: list[tuple[str, str]]
    ) -> Response:
        kind = JSONResponse if isinstance(body, dict) else Response
        return kind(body, status or 200, {**dict(headers), "Cache-Control": "no-store"})
