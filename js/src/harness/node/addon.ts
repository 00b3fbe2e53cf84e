// Our part of the addon, and the way values are written for it. The other end is crates/extsim-node/src/scripts.rs.

import { fileURLToPath } from "node:url";
import { native } from "../../native.js";
import { encode } from "../../wire.js";
import type { BrowserScriptSource } from "../scripting-types.js";
import type { NodeScriptConsoleMessage, NodeScriptOptions, NodeScriptRealm } from "./types.js";

export interface NativeExecutor {
  open(options: string, globals?: string): string;
  execute(script: string, globals: string | undefined, url: string): string;
}

export interface NativeRuntime {
  open(options: string): string;
  checkOpen(): string;
  realmCount(): number;
  pendingCount(): number;
  evaluate(place: string, bootstrap: string, binding?: string): string;
  execute(place: string, script: string, binding?: string): string;
  settle(call: number): void;
  removeDocument(id: string): string;
  dispose(): string;
  now(): number | null;
  startAdvance(millis: number): string;
  startRunAll(options: string): string;
  step(): string;
  stopClock(): void;
}

interface Addon {
  ScriptExecutor: new () => NativeExecutor;
  ScriptRuntime: new () => NativeRuntime;
  scriptAbortedMessage(): string;
}

/** What one way into the guest left to deliver. */
export interface Report {
  place: Required<NodeScriptRealm> | null;
  coverage: Hit[];
  loss: Loss | null;
  console: Pick<NodeScriptConsoleMessage, "level" | "text">[];
  finished: Answer[];
}

export interface Hit {
  path: string[];
  count: number;
}

export interface Loss {
  error: string;
  calls: number[];
}

export interface Answer {
  call: number;
  exceptions: { name: string; message: string }[];
  result: { Ok: unknown } | { Err: string };
}

export const addon = () => native<Addon>();

/** What JSON would drop or convert becomes null, which the addon refuses. */
function scalar(value: unknown): unknown {
  return ["undefined", "string", "number", "boolean"].includes(typeof value) ? value : null;
}

/** A setting that is a scalar, or an object of scalars, for the addon to check. */
export function setting(value: unknown): unknown {
  if (Object.prototype.toString.call(value) !== "[object Object]") return scalar(value);
  return Object.fromEntries(Object.entries(value as object).map(([key, field]) => [key, scalar(field)]));
}

export function encodeOptions(options: NodeScriptOptions, clock?: unknown): string {
  const { timeout, maxSteps, maxMemory, html, coverage, onConsole } = options;
  const root = typeof options.root === "object" && options.root?.href ? fileURLToPath(options.root.href) : options.root;
  const scalars = setting({ timeout, maxSteps, maxMemory, root, html, coverage, console: onConsole !== undefined });
  return encode({ ...(scalars as object), clock: setting(clock) });
}

export function encodeScript(script: BrowserScriptSource): string {
  if (script.kind === "files") return encode({ files: script.files });
  return encode({ function: { source: script.source, args: JSON.stringify(script.args) ?? "" } });
}
