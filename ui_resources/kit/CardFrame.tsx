/** Hosts one tool call's MCP App, through the official bridge and a sandbox on another origin. */

import type { CallToolResult } from "@modelcontextprotocol/client";
import {
  AppBridge,
  isToolVisibilityModelOnly,
  type McpUiHostContext,
  PostMessageTransport,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Call, Connection } from "./connection";

interface Props {
  connection: Connection;
  /** Where `sandbox.ts` is served. */
  sandbox: string;
  call: Call;
  context: McpUiHostContext;
  title: string;
  /** Makes a call that the card asked for, so that the page can speak its result. */
  callTool(name: string, args: Record<string, unknown>): Promise<CallToolResult>;
}

function openLink(address: string): boolean {
  const { protocol } = new URL(address);
  if (protocol === "tel:" || protocol === "mailto:") location.assign(address);
  else if (protocol === "https:" || protocol === "http:")
    window.open(address, "_blank", "noopener,noreferrer");
  else return false;
  return true;
}

async function host(frame: HTMLIFrameElement, props: Props, bridge: AppBridge): Promise<void> {
  const { connection, call } = props;
  const sandbox = new URL(props.sandbox);
  if (sandbox.origin === location.origin) throw new Error("The card sandbox must be on another origin");
  const view = await connection.view(call.tool);
  const inside = frame.contentWindow;
  if (!view || !inside) return;

  bridge.oncalltool = async ({ name, arguments: args }) => {
    const tool = (await connection.tools()).find((listed) => listed.name === name);
    if (!tool || isToolVisibilityModelOnly(tool)) throw new Error(`A card may not call ${name}`);
    return props.callTool(name, args ?? {});
  };
  bridge.onopenlink = async ({ url }) => ({ isError: !openLink(url) });
  bridge.addEventListener("sandboxready", () => {
    void bridge.sendSandboxResourceReady({ html: view.html, csp: view.csp });
  });
  bridge.addEventListener("initialized", async () => {
    await bridge.sendToolInput({ arguments: call.arguments });
    await bridge.sendToolResult(call.result);
  });
  const transport = new PostMessageTransport(inside, inside);
  // The bridge listens before the frame loads, or the sandbox's first message would be lost.
  await bridge.connect(connection.log?.tap("card", transport) ?? transport);
  sandbox.searchParams.set("host", location.origin);
  inside.location.replace(sandbox);
}

/** Give it a new `key` for each call. It has no height until its card reports one. */
export function CardFrame(props: Props) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(0);
  const [bridge] = useState(
    () =>
      new AppBridge(
        null,
        props.connection.info,
        { serverTools: {}, openLinks: {} },
        { hostContext: props.context },
      ),
  );

  useEffect(() => {
    bridge.addEventListener("sizechange", (size) => setHeight((old) => size.height ?? old));
    if (frame.current) host(frame.current, props, bridge).catch(console.error);
    return () => void bridge.close();
  }, [bridge]);

  useEffect(() => {
    if (height) bridge.setHostContext(props.context);
  }, [bridge, props.context, height]);

  return (
    <iframe
      ref={frame}
      class={height ? "card-frame drawn" : "card-frame"}
      title={props.title}
      sandbox="allow-scripts allow-same-origin"
      // A frame of no size is never painted, and a card may measure itself only when it is.
      style={{ height: `${height || 1}px` }}
    />
  );
}
