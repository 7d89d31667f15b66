/** A tool result as Hearthside gives it. `base/cards.py` defines the card. */

import type { CallToolResult } from "@modelcontextprotocol/client";

export interface Action {
  label: string;
  tool?: string;
  arguments?: Record<string, unknown>;
  answer?: boolean;
  href?: string;
  primary?: boolean;
}

export interface Line {
  text: string;
  detail?: string;
  value?: number | null;
  action?: Action;
}

export interface Section {
  style: "text" | "bullets" | "steps" | "quote" | "rows" | "bars";
  lines: Line[];
  heading?: string;
}

export interface Card {
  kind: string;
  tone: "neutral" | "green" | "yellow" | "red";
  title: string;
  sections: Section[];
  actions: Action[];
  label?: string;
  countdown_seconds?: number;
}

export interface Facts {
  speech?: string;
  card?: Card;
  urgent?: boolean;
  incident?: unknown;
}

export type Ticket = { proposal: string; secret: string };

export function factsOf<More = unknown>(result?: CallToolResult): Facts & More {
  return (result?.structuredContent ?? {}) as Facts & More;
}

export function ticketOf(result?: CallToolResult): Ticket | undefined {
  return result?._meta?.["hearthside/ticket"] as Ticket | undefined;
}

export function note(title: string): Card {
  return { kind: "note", tone: "neutral", title, sections: [], actions: [] };
}
