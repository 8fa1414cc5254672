// The messages between this package and `career-agent pi`, one JSON object a line.
// agent/src/cli/pi/protocol.rs has the same types, and says what each is for.

import type { ToolDefinition } from "@earendil-works/pi-coding-agent";

export type Call = { kind: "tool"; name: string; arguments: unknown } | { kind: "command"; name: string; text: string };

export type ToAgent =
  | { type: "start"; id: string; mode: string; is_saved: boolean; entries: unknown[] }
  | { type: "call"; id: string; call: Call }
  | { type: "abort"; id: string }
  | { type: "answer"; id: string; value: string | undefined };

export interface Started {
  type: "started";
  id: string;
  tools: { name: string; description: string; parameters: ToolDefinition["parameters"]; active: boolean }[];
  commands: { name: string; description: string; words: string[] }[];
}

export interface Done {
  type: "done";
  id: string;
  result: { reply: { text: string; summary: string } } | { error: string };
}

export type Dialog = { kind: "select"; options: string[] } | { kind: "input" } | { kind: "editor"; text: string };

/** This package reads only cards. It hands the other entries back as they are. */
export type Entry = { kind: "card"; title: string; text: string } | { kind: "consent" | "vacancy" | "application" };

/** All that `career-agent` can have Pi do. */
export type Request =
  | { type: "dialog"; id: string; title: string; dialog: Dialog }
  | { type: "dismiss"; id: string }
  | { type: "notify"; level: "info" | "warning" | "error"; text: string }
  | { type: "status"; text: string | null }
  | { type: "set_editor_text"; text: string }
  | { type: "append_entry"; entry: Entry }
  | { type: "set_tools_active"; names: string[]; active: boolean };
