/** The MCP Apps sandbox proxy. It runs on an origin of its own and relays between the host and one card. */

import type { McpUiResourceCsp } from "@modelcontextprotocol/ext-apps";

const host = new URLSearchParams(location.search).get("host") ?? "";
const card = document.createElement("iframe");
// Without allow-same-origin the card has no storage, and cannot reach this page.
card.sandbox.add("allow-scripts", "allow-forms");
card.title = "Card";

function policy(csp: McpUiResourceCsp = {}): string {
  const listed = (domains: string[] = []) =>
    domains.filter((domain) => /^(https?|wss?):\/\/[\w.*:/-]+$/.test(domain)).join(" ");
  const resources = listed(csp.resourceDomains);
  return [
    "default-src 'none'",
    `script-src 'unsafe-inline' ${resources}`,
    `style-src 'unsafe-inline' ${resources}`,
    ...["img", "font", "media"].map((kind) => `${kind}-src data: ${resources}`),
    `connect-src ${listed(csp.connectDomains) || "'none'"}`,
    `frame-src ${listed(csp.frameDomains) || "'none'"}`,
    `base-uri ${listed(csp.baseUriDomains) || "'none'"}`,
    "form-action 'none'",
  ].join("; ");
}

function load({ html, csp }: { html: string; csp?: McpUiResourceCsp }): void {
  // The policy goes on this page: the card inherits it, and it also stops the card from navigating away.
  const meta = document.createElement("meta");
  meta.httpEquiv = "content-security-policy";
  meta.content = policy(csp);
  document.head.append(meta);
  card.srcdoc = html;
  document.body.append(card);
}

addEventListener("message", ({ source, origin, data }) => {
  const forSandbox = String(data?.method).startsWith("ui/notifications/sandbox-");
  if (source === parent && origin === host) {
    if (!forSandbox) card.contentWindow?.postMessage(data, "*");
    else if (!card.isConnected) load(data.params);
  } else if (source === card.contentWindow && !forSandbox) {
    parent.postMessage(data, host);
  }
});

if (parent !== window && host !== location.origin) {
  parent.postMessage({ jsonrpc: "2.0", method: "ui/notifications/sandbox-proxy-ready", params: {} }, host);
}
