/** A bounded log of JSON-RPC frames, with secrets masked before they are kept. */

import type { Transport } from "@modelcontextprotocol/client";
import { signal } from "@preact/signals";

export interface Frame {
  id: number;
  at: Date;
  /** Which two parties it passed between. */
  channel: string;
  outgoing: boolean;
  summary: string;
  json: string;
}

const MOST_FRAMES = 200;
const LONGEST_STRING = 2000;
const SECRET_KEY = /secret|token|password|authorization|requestState/i;

export function masked(message: unknown): string {
  return JSON.stringify(
    message,
    (key, value) => {
      if (SECRET_KEY.test(key) && typeof value === "string") return "••••••";
      return typeof value === "string" && value.length > LONGEST_STRING
        ? `${value.slice(0, 200)}… (${value.length} characters)`
        : value;
    },
    2,
  );
}

interface Message {
  id?: string | number;
  method?: string;
  params?: { name?: string; uri?: string };
  error?: unknown;
}

export class FrameLog {
  readonly frames = signal<Frame[]>([]);
  private count = 0;

  add(channel: string, outgoing: boolean, message: object): void {
    const { id, method, params, error } = message as Message;
    const summary = method
      ? [method, params?.name ?? params?.uri].filter(Boolean).join(" ")
      : `${error ? "error" : "result"} #${id}`;
    const frame = { id: this.count++, at: new Date(), channel, outgoing, summary, json: masked(message) };
    this.frames.value = [...this.frames.peek().slice(1 - MOST_FRAMES), frame];
  }

  /** Logs all that passes through a transport which has not been connected yet. */
  tap<T extends Transport>(channel: string, transport: T): T {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      this.add(channel, true, message);
      return send(message, options);
    };
    // The SDK calls a handler that is already there before its own.
    transport.onmessage = (message) => this.add(channel, false, message);
    return transport;
  }
}
