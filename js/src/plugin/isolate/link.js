// The host's end of the membrane: one realm's tasks, timers and end.

import { PluginSdkError } from "../core/errors.js";
import { limitErrors } from "../core/model.js";
import { Membrane } from "./membrane.js";

/** @import { Runtime } from "../core/types.js" */
/** @import { Failure, NativeIsolate, Observer, Place, Timer } from "./types.js" */

/** A test clock takes no longer delay. */
const MAX_DELAY_MS = 86_400_000;
/** How many turns a deactivated plugin has to hear that its calls failed, and run its `finally` blocks. */
const LAST_TURNS = 12;
/** After this many timers with no delay, each takes 1 ms, so that a polling loop lets virtual time pass. */
const FREE_TIMERS = 100;
const TASK_ENDED = '["returned",[],[]]';

export class Link {
  #isolate;
  #runtime;
  #observer;
  #membrane;
  #now = 0;
  /** @type {Map<number, Timer & {handle?: unknown}>} */
  #timers = new Map();
  /** How many calls into the realm are under way. */
  #depth = 0;
  /** Whether the realm's microtasks have yet to run. */
  #inTask = false;
  /** Whether the next task gets all of the step limit. One that only goes on after an `await` shares the last one's. */
  #renew = true;
  /** How many timers with no delay have fired since the host last called the plugin. */
  #spins = 0;
  /** The operation that began the current task. */
  #cause = "";
  #watchingIdle = false;
  #stopping = false;
  /** @type {PluginSdkError | undefined} */
  #ended;

  /**
   * @param {(now: number) => NativeIsolate} start
   * @param {Pick<Runtime, "now" | "setTimeout" | "clearTimeout">} runtime
   * @param {Observer} observer
   */
  constructor(start, runtime, observer) {
    this.#runtime = runtime;
    this.#observer = observer;
    this.#isolate = start(this.#readClock());
    this.#membrane = new Membrane({ sign: 1, exchange: this.#exchange.bind(this), ask: this.ask.bind(this) });
  }

  /** @type {import("./values.js").Send} */
  ask(operation, ...args) {
    if (this.#ended) throw this.#ended;
    if (!this.#inTask) {
      this.#inTask = true;
      this.#cause = operation;
      if (operation === "apply") this.#spins = 0;
      this.#renew ||= operation !== "resolve" && operation !== "reject";
      Promise.resolve().then(() => this.runMicrotasks());
    }
    return this.#inside(() => this.#membrane.ask(operation, ...args));
  }

  /** Does nothing while the plugin's code is on the stack. */
  runMicrotasks() {
    if (!this.#inTask || this.#depth > 0 || this.#ended) return;
    try {
      this.#inside(() => this.#membrane.release());
    } catch (error) {
      if (error !== this.#ended) throw error;
    }
    this.#inTask = this.#renew = false;
    if (this.#watchingIdle || !this.#observer.whenIdle) return;
    this.#watchingIdle = true;
    this.#observer.whenIdle(() => {
      this.#watchingIdle = false;
      this.#renew = true;
    });
  }

  /** No timer fires from now on. */
  beginStop() {
    this.#stopping = true;
  }

  /**
   * Lets the plugin finish what needs only microtasks, and ends it. Unless it waits for the host, that is at once.
   * @param {(timer: Timer) => void} onLeak
   */
  stop(onLeak, turnsLeft = LAST_TURNS) {
    this.beginStop();
    this.runMicrotasks();
    if (this.#ended) return;
    if (this.#depth > 0 || (this.#membrane.values.promisesOwed > 0 && turnsLeft > 0)) {
      return void Promise.resolve().then(() => this.stop(onLeak, turnsLeft - 1));
    }
    const leaks = [...this.#timers.values()].filter((timer) => timer.name);
    this.#end(new PluginSdkError("disposed", "the plugin was deactivated"));
    leaks.forEach((timer) => onLeak(timer));
  }

  /** @template T @param {() => T} call */
  #inside(call) {
    this.#depth++;
    try {
      return call();
    } finally {
      this.#depth--;
    }
  }

  #readClock() {
    try {
      this.#now = this.#runtime.now();
    } catch {
      // A disposed clock stands still.
    }
    return this.#now;
  }

  /** @param {string} sent */
  #exchange(sent) {
    const answer = this.#isolate.exchange(sent, this.#readClock(), this.#renew);
    if (!answer) throw this.#ended;
    const { notes, message, death } = JSON.parse(answer);
    for (const note of notes) this.#hear(note);
    if (death) this.#die(death);
    if (this.#ended) throw this.#ended;
    return message ?? TASK_ENDED;
  }

  /** @param {any} note */
  #hear(note) {
    if (note.type === "log") this.#observer.log(note.event);
    else if (note.type === "thrown") this.#observer.thrown?.(note.failure);
    else if (note.type === "clearTimer") this.#clearTimer(note.id);
    else if (!this.#ended) {
      this.#timers.set(note.id, note);
      this.#wait(note, note.delay || Number(this.#spins >= FREE_TIMERS));
    }
  }

  /** @param {Timer & {handle?: unknown}} timer @param {number} ms */
  #wait(timer, ms) {
    if (this.#stopping) return;
    const fire = () => {
      timer.handle = undefined;
      if (this.#stopping) return;
      if (ms > MAX_DELAY_MS) return this.#wait(timer, ms - MAX_DELAY_MS);
      this.#timers.delete(timer.id);
      if (timer.delay === 0) this.#spins++;
      try {
        this.ask("fire", timer.id);
      } catch (error) {
        if (error !== this.#ended) throw error;
      }
    };
    try {
      timer.handle = this.#runtime.setTimeout(fire, Math.min(ms, MAX_DELAY_MS));
    } catch (error) {
      const message = `Timer limit exceeded: ${/** @type {Error} */ (error)?.message}`;
      this.#die({ kind: "limit-exceeded", message, ...timer.location });
    }
  }

  /** @param {number} id */
  #clearTimer(id) {
    const handle = this.#timers.get(id)?.handle;
    this.#timers.delete(id);
    if (handle !== undefined) this.#runtime.clearTimeout(handle);
  }

  /** @param {Failure} failure */
  #die(failure) {
    if (this.#ended) return;
    const error = new PluginSdkError("budget_exceeded", failure.message + at(failure));
    limitErrors.add(error);
    const failsCall = this.#cause === "apply" || this.#cause === "activate" || this.#membrane.values.isAwaiting;
    this.#observer.died?.(failure, !failsCall);
    this.#end(error);
  }

  /** @param {PluginSdkError} reason */
  #end(reason) {
    this.#ended = reason;
    this.#isolate.close();
    for (const id of this.#timers.keys()) this.#clearTimer(id);
    this.#membrane.values.end(reason);
  }
}

/** @param {Partial<Place>} place */
export function at(place) {
  return place.url ? ` at ${site(place)}` : "";
}

/** @param {Partial<Place>} place */
export function site({ url, line, column }) {
  return `${url}:${line}:${column}`;
}
