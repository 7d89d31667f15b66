/** An MCP client that connects on first use, and again after a failure. */

import "./strict";
import {
  type CallToolResult,
  Client,
  type Implementation,
  StreamableHTTPClientTransport,
  type Tool,
} from "@modelcontextprotocol/client";
import type { McpUiResourceMeta } from "@modelcontextprotocol/ext-apps";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { FrameLog } from "./frames";

export interface Call {
  tool: string;
  arguments: Record<string, unknown>;
  result: CallToolResult;
}

export interface View extends McpUiResourceMeta {
  html: string;
}

/** The server refused the token. */
export class SignedOut extends Error {}

const PATIENCE = { timeout: 10_000 };

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

export class Connection {
  private readonly views = new Map<string, () => Promise<View>>();
  private refused = false;

  constructor(
    readonly info: Implementation,
    private readonly url: URL,
    private readonly token: string,
    readonly log?: FrameLog,
  ) {}

  private readonly client = once(async () => {
    const client = new Client(this.info, {
      capabilities: { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } } },
      versionNegotiation: { mode: "auto" },
    });
    const transport = new StreamableHTTPClientTransport(this.url, {
      requestInit: { headers: { authorization: `Bearer ${this.token}` } },
      fetch: async (url, init) => {
        const response = await fetch(url, init);
        this.refused = response.status === 401;
        return response;
      },
    });
    await client.connect(this.log?.tap("server", transport) ?? transport, PATIENCE);
    return client;
  });

  private async use<T>(request: (client: Client) => Promise<T>): Promise<T> {
    try {
      return await request(await this.client());
    } catch (error) {
      throw this.refused ? new SignedOut() : error;
    }
  }

  readonly tools: () => Promise<Tool[]> = once(() =>
    this.use(async (client) => (await client.listTools(undefined, PATIENCE)).tools),
  );

  async call(tool: string, args: Record<string, unknown> = {}): Promise<Call> {
    const result = await this.use((client) => client.callTool({ name: tool, arguments: args }, PATIENCE));
    return { tool, arguments: args, result };
  }

  private async read(uri: string): Promise<{ text: string; meta?: Record<string, unknown> }> {
    const [content] = (await this.use((client) => client.readResource({ uri }, PATIENCE))).contents;
    if (!content) throw new Error(`${uri} is empty`);
    if ("text" in content) return { text: content.text, meta: content._meta };
    const bytes = Uint8Array.from(atob(content.blob), (letter) => letter.charCodeAt(0));
    return { text: new TextDecoder().decode(bytes), meta: content._meta };
  }

  async readJson<T>(uri: string): Promise<T> {
    return JSON.parse((await this.read(uri)).text);
  }

  /** The MCP App that draws a tool's results, if it has one. Each is fetched once. */
  async view(toolName: string): Promise<View | undefined> {
    const tool = (await this.tools()).find(({ name }) => name === toolName);
    const uri = tool && getToolUiResourceUri(tool);
    if (!uri) return undefined;
    const view =
      this.views.get(uri) ??
      once(async () => {
        const { text, meta } = await this.read(uri);
        return { ...(meta?.ui as McpUiResourceMeta), html: text };
      });
    this.views.set(uri, view);
    return view();
  }
}
