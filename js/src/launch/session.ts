// One browser's line to the addon: its queue of calls, and the loop that each runs in. The other end is
// crates/extsim-node/src/launch.

import { AsyncLocalStorage } from "node:async_hooks";
import { native } from "../native";
import { encode, unwrap } from "../wire";
import type { ExtensionError, TimelineEntry } from "./state-types";
import type { Departure, Duration } from "./types";

/** Each method gives a reply for `unwrap`. */
export interface NativeBrowser {
  open(options: string, shaker?: NativeShaker): string;
  start(call: string, timeout: string): string;
  resume(): string;
  query(query: string): string;
  intercept(command: string): string;
  close(): string;
}

/** Gives each browser that is opened with it the schedule of its next trial. */
export interface NativeShaker {
  open(options: string): string;
  prepareTrial(): boolean;
  recordFailure(departures: string, message: string): string;
  outcome(): string;
}

const SETTLE = encode({ call: "settle" });

export type PageId = string | { tab: number } | { frame: { page: PageId; id: number } };

/** A `Call` of the driver. */
export type Call = { call: string } & Record<string, unknown>;

type Progress<T> = { isDone: true; value: T } | { isDone: false };

/** Holds the token of the handler that the running code descends from. */
const handlers = new AsyncLocalStorage<object>();

export class Session {
  /** Answers the route or stub handler that the simulation is waiting for. Time stands still until it has. */
  serveHandler?: () => Promise<void>;

  readonly #native = new (native<{ LaunchedBrowser: new () => NativeBrowser }>().LaunchedBrowser)();
  readonly #timeline: TimelineEntry[] = [];
  #lastTurn: Promise<void> = Promise.resolve();
  #openTurns = 0;
  #runningHandler?: object;
  /** What can still be read after the browser has closed. */
  #remains?: { errors: ExtensionError[]; timelineText: string; story: string[]; departures: Departure[] };
  /** The addon's reply with the timeline's last entries. Few tests read them, so it is parsed on demand. */
  #unreadTimeline?: string;
  /** Only a schedule that is searched or replayed can leave an input's effects on their way. */
  readonly #mayHurry: boolean;

  constructor(options: { departures?: unknown }, shaker?: NativeShaker) {
    this.#mayHurry = Boolean(shaker ?? options.departures);
    unwrap(this.#native.open(encode(options), shaker));
  }

  get isClosed(): boolean {
    return this.#remains !== undefined;
  }

  /** The addon's object. Throws once the browser has closed. */
  get native(): NativeBrowser {
    if (this.isClosed) throw new Error("the browser is closed");
    return this.#native;
  }

  /** Does `work` after all that was asked for before it, whether or not that was awaited or failed. */
  async inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    this.#refuseHandler();
    this.#openTurns++;
    const previous = this.#lastTurn;
    let finish!: () => void;
    this.#lastTurn = new Promise((resolve) => (finish = resolve));
    await previous;
    try {
      return await work();
    } finally {
      this.#openTurns--;
      finish();
    }
  }

  /** As {@link inTurn}, once all that earlier calls have caused has arrived. */
  atRest<T>(work: () => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      if (this.#mayHurry && !this.isClosed) await this.#run(SETTLE, "null");
      return work();
    });
  }

  /** For a change that is not awaited. It is made now, so that a mistake throws, unless earlier calls must end first. */
  promptly(work: () => void): void {
    this.#refuseHandler();
    if (this.#openTurns === 0) work();
    else void this.inTurn(work);
  }

  /** Makes a call in its turn. Its arguments are read now. */
  async call<T = void>(call: Call, timeout?: Duration): Promise<T> {
    // JSON would turn these into null, which stands for the default.
    if (timeout === Infinity || Number.isNaN(timeout)) throw new TypeError("a timeout must be finite");
    const texts = [encode(call), encode(timeout)] as const;
    return await this.inTurn(() => this.#run<T>(...texts));
  }

  /** Changes the simulation in its turn, and then runs what that has made ready. */
  change<T>(work: (native: NativeBrowser) => T): Promise<T> {
    return this.atRest(async () => {
      const result = work(this.native);
      await this.#run(SETTLE, "null");
      return result;
    });
  }

  /** Reads the browser as it is now, ahead of any call that is waiting for its turn. */
  query<T>(query: string, details?: object): T {
    return unwrap<T>(this.native.query(encode({ query, ...details })));
  }

  errors(take: boolean): ExtensionError[] {
    if (!this.#remains) return this.query(take ? "takeErrors" : "errors");
    return take ? this.#remains.errors.splice(0) : [...this.#remains.errors];
  }

  timeline(): TimelineEntry[] {
    const news = this.isClosed ? this.#unreadTimeline : this.#newEntries();
    this.#unreadTimeline = undefined;
    for (const entry of news ? unwrap<TimelineEntry[]>(news) : []) this.#timeline.push(entry);
    return [...this.#timeline];
  }

  #newEntries(): string {
    return this.native.query(encode({ query: "timeline", from: this.#timeline.length }));
  }

  timelineText(): string {
    return this.#remains?.timelineText ?? this.query("timelineText");
  }

  story(): string[] {
    return this.#remains?.story ?? this.query("story");
  }

  departures(): Departure[] {
    return this.#remains?.departures ?? this.query("departures");
  }

  close(): Promise<void> {
    return this.atRest(() => {
      if (this.isClosed) return;
      this.#unreadTimeline = this.#newEntries();
      const [story, departures] = [this.story(), this.departures()];
      this.#remains = { errors: this.errors(false), timelineText: this.timelineText(), story, departures };
      unwrap(this.#native.close());
    });
  }

  #refuseHandler(): void {
    if (this.#runningHandler && handlers.getStore() === this.#runningHandler) {
      throw new Error("a route or stub handler cannot drive the browser, which stands still until the handler returns");
    }
  }

  async #run<T>(call: string, timeout: string): Promise<T> {
    let progress = unwrap<Progress<T>>(this.native.start(call, timeout));
    while (!progress.isDone) {
      this.#runningHandler = {};
      try {
        await handlers.run(this.#runningHandler, this.serveHandler!);
      } finally {
        this.#runningHandler = undefined;
      }
      progress = unwrap(this.native.resume());
    }
    return progress.value;
  }
}
