// `shake()`: runs a test's scenario under many schedules. The search is `ScenarioSearch` in the extsim crate.

import { native } from "../native";
import { encode, unwrap } from "../wire";
import { Browser, openSession, prepare } from "./browser";
import type { NativeShaker, Session } from "./session";
import type { Departure, LaunchOptions } from "./types";

/** What a search may vary. */
export type ShakeKind = "order" | "latency" | "network" | "hurry" | "idle-stop" | "full-disk";

export interface ShakeOptions extends Omit<LaunchOptions, "shuffle" | "departures"> {
  /** How many schedules to try. The default is 1,000. */
  runs?: number;
  /** Turns on `"full-disk"`. */
  with?: readonly ShakeKind[];
  /** Turns off kinds of variation, such as `"network"` for a scenario whose requests must succeed. */
  without?: readonly ShakeKind[];
  /** Runs only the schedule that a {@link ShakeError} gave. */
  replay?: Replay;
}

/** One schedule. These are also options of `launch()`. */
export interface Replay {
  seed: number;
  departures: Departure[];
}

export type Scenario = (browser: Browser) => unknown;

/** A scenario has failed. Its `cause` is what the scenario threw, or what `close()` rejected with. */
export class ShakeError extends Error {
  override readonly name = "ShakeError";
  /** The scenario's steps and the schedule's departures, in their order. */
  readonly story: string[];
  readonly replay: Replay;
  /** As `browser.formatTimeline()` gives it. */
  declare readonly timeline: string;

  /** @internal */
  constructor(heading: string, { session, errors }: Outcome, replay: Replay) {
    const story = session.story();
    const steps = story.map((line, index) => `  ${index + 1}. ${line}`).join("\n");
    const again = `To repeat it, add this to the options of shake():\n  replay: ${JSON.stringify(replay)}`;
    super([heading, steps, ...errors.map(messageOf), again].filter(Boolean).join("\n\n"), { cause: errors[0] });
    this.story = story;
    this.replay = replay;
    // Test runners print an error's enumerable properties, and this one is long.
    Object.defineProperty(this, "timeline", { value: session.timelineText() });
  }
}

interface Outcome {
  session: Session;
  errors: unknown[];
}

const messageOf = (error: unknown): string => String((error as Error | undefined)?.message ?? error);

async function perform(options: LaunchOptions, scenario: Scenario, shaker?: NativeShaker): Promise<Outcome> {
  const session = openSession(options, shaker);
  const browser = new Browser(session);
  const errors: unknown[] = [];
  try {
    await prepare(browser, session, options);
    await scenario(browser);
  } catch (error) {
    errors.push(error);
  }
  await session.close().catch((error: unknown) => errors.push(error));
  return { session, errors };
}

/**
 * Runs a scenario many times, each in a new browser and under another schedule that Chromium could give. If it throws, or
 * the extension fails, this rejects with a {@link ShakeError} that tells the shortest story.
 *
 * @example
 * await shake({ extension: "dist", runs: 200 }, async (browser) => {
 *   await browser.clickAction();
 *   await browser.clickAction();
 *   assert.equal(await browser.badge(), "2");
 * });
 */
export async function shake(options: ShakeOptions, scenario: Scenario): Promise<void> {
  if (typeof options !== "object" || !options || typeof scenario !== "function") {
    throw new TypeError('shake() takes options, such as { extension: "dist" }, and a function of the browser');
  }
  const { runs, with: on, without, replay, ...launchOptions } = options;
  if (replay) {
    const outcome = await perform({ ...launchOptions, ...replay }, scenario);
    if (outcome.errors.length > 0) throw new ShakeError("The replay failed:", outcome, replay);
    return;
  }

  const shaker = new (native<{ Shaker: new () => NativeShaker }>().Shaker)();
  unwrap(shaker.open(encode({ runs, seed: options.seed, with: on, without })));
  let first: Outcome | undefined;
  while (shaker.prepareTrial()) {
    const outcome = await perform(launchOptions, scenario, shaker);
    if (outcome.errors.length === 0) continue;
    first ??= outcome;
    unwrap(shaker.recordFailure(encode(outcome.session.departures()), messageOf(outcome.errors[0])));
  }
  const found = unwrap<{ runs: number; shortest: Replay | null }>(shaker.outcome());
  if (!found.shortest || !first) return;

  const shortest = { seed: found.shortest.seed, departures: found.shortest.departures };
  const outcome = await perform({ ...launchOptions, ...shortest }, scenario);
  const heading = `Run ${found.runs} failed`;
  if (outcome.errors.length > 0) throw new ShakeError(`${heading}. Its shortest story:`, outcome, shortest);
  const doubt = `${heading}, but passed when it was repeated. The scenario may keep state between runs.`;
  throw new ShakeError(doubt, first, { ...shortest, departures: first.session.departures() });
}
