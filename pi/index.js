// Relays between Pi and `career-agent pi`, which lists the tools and commands and makes every decision.

/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @import { Call, Done, Entry, Request, Started } from "./protocol.js" */

import { randomUUID } from "node:crypto";
import { Text } from "@earendil-works/pi-tui";

import { Agent } from "./agent.js";

/** Saved conversations hold entries of this type, so it must stay. */
const ENTRY_TYPE = "career-agent.v1";

/** @param {ExtensionAPI} pi */
export default function (pi) {
  /** The process for the current branch. @type {Agent | undefined} */
  let current;
  /** @type {Map<string, AbortController>} */
  const dialogs = new Map();

  /** Starts a process with the branch's entries, in place of any other. @param {ExtensionContext} ctx */
  async function start(ctx) {
    current?.close("The conversation changed during this call. Run context.");
    const agent = new Agent((request) => carryOut(request, agent, ctx));
    current = agent;
    agent.ended.addEventListener("abort", () => ctx.ui.setStatus(ENTRY_TYPE, undefined));
    const entries = ctx.sessionManager
      .getBranch()
      .flatMap((entry) => (entry.type === "custom" && entry.customType === ENTRY_TYPE ? [entry.data] : []));
    const is_saved = Boolean(ctx.sessionManager.getSessionFile());
    const started = await agent.ask({ type: "start", id: randomUUID(), mode: ctx.mode, is_saved, entries });
    register(/** @type {Started} */ (started));
  }

  /** @param {Call} call @param {ExtensionContext} ctx @param {AbortSignal} [signal] */
  async function forward(call, ctx, signal) {
    if (!current || current.ended.aborted) await start(ctx);
    signal?.throwIfAborted();
    const [agent, id] = [/** @type {Agent} */ (current), randomUUID()];
    const abort = () => agent.send({ type: "abort", id });
    signal?.addEventListener("abort", abort);
    const done = agent.ask({ type: "call", id, call }).finally(() => signal?.removeEventListener("abort", abort));
    const { result } = /** @type {Done} */ (await done);
    if ("error" in result) throw new Error(result.error);
    return result.reply;
  }

  /** @param {Request} request @param {Agent} agent @param {ExtensionContext} ctx */
  function carryOut(request, agent, { ui }) {
    switch (request.type) {
      case "dialog": {
        const { id, title, dialog } = request;
        const dismissal = new AbortController();
        dialogs.set(id, dismissal);
        const signal = AbortSignal.any([dismissal.signal, agent.ended]);
        const shown =
          dialog.kind === "select" ? ui.select(title, dialog.options, { signal })
          : dialog.kind === "input" ? ui.input(title, undefined, { signal })
          : ui.editor(title, dialog.text);
        return void shown
          .then((value) => value?.toWellFormed())
          .catch(() => undefined)
          .then((value) => agent.send({ type: "answer", id, value }))
          .finally(() => dialogs.delete(id));
      }
      case "dismiss":
        return dialogs.get(request.id)?.abort();
      case "notify":
        return ui.notify(request.text, request.level);
      case "status":
        return ui.setStatus(ENTRY_TYPE, request.text ?? undefined);
      case "set_editor_text":
        return ui.setEditorText(request.text);
      case "append_entry":
        return pi.appendEntry(ENTRY_TYPE, request.entry);
      case "set_tools_active":
        return setToolsActive(request.names, request.active);
    }
  }

  /** @param {string[]} names @param {boolean} active */
  function setToolsActive(names, active) {
    const others = pi.getActiveTools().filter((name) => !names.includes(name));
    pi.setActiveTools(active ? [...others, ...names] : others);
  }

  /** @param {Started} started */
  function register({ tools, commands }) {
    for (const { name, description, parameters } of tools) {
      pi.registerTool({
        name,
        label: name,
        description,
        parameters,
        executionMode: "sequential",
        async execute(_id, args, signal, _onUpdate, ctx) {
          const { text, summary } = await forward({ kind: "tool", name, arguments: args }, ctx, signal);
          return { content: [{ type: "text", text }], details: summary };
        },
        renderResult({ content, details }, { expanded }, theme) {
          const whole = content.map((part) => (part.type === "text" ? part.text : "")).join("");
          return new Text(theme.fg("toolOutput", typeof details === "string" && !expanded ? details : whole), 0, 0);
        },
      });
    }
    setToolsActive(tools.flatMap(({ name, active }) => (active ? [] : [name])), false);
    for (const { name, description, words } of commands) {
      pi.registerCommand(name, {
        description,
        getArgumentCompletions: (typed) =>
          words.filter((word) => word.startsWith(typed) && word !== typed).map((value) => ({ value, label: value })),
        handler: async (text, ctx) => void (await forward({ kind: "command", name, text }, ctx)),
      });
    }
  }

  pi.registerEntryRenderer(ENTRY_TYPE, ({ data }, _options, theme) => {
    const entry = /** @type {Entry} */ (data);
    if (entry.kind !== "card") return undefined;
    return new Text(`${theme.bold(entry.title)}\n${entry.text}`, 1, 1, (text) => theme.bg("customMessageBg", text));
  });
  pi.on("session_start", (_event, ctx) => start(ctx));
  pi.on("session_tree", (_event, ctx) => start(ctx));
  pi.on("session_shutdown", () => current?.close("The conversation ended during this call."));
}
