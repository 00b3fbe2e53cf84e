import { Model, callStatic } from "../core/model.js";
import { capture } from "../core/wire.js";

/** @import { TestRecorder, TestRecorderOptions, TestReplay, TestTrace, TraceOptions } from "./trace-types.js" */

/** Enough to read 64 fixtures, each with the largest input and output. */
const OPTION_NODES = 1_500_000;

/**
 * Records the order in which a test uses its fixtures, as a chain of hashes with no payloads.
 * @param {TestRecorderOptions} options
 * @returns {TestRecorder}
 */
export function createTestRecorder(options) {
  const model = new Model();
  model.call("trace.newRecorder", capture(options, OPTION_NODES));
  const { now = () => 0 } = options;
  /** @type {TestRecorder} */
  const recorder = {
    record: (id, input, output) => model.call("trace.record", id, input, output, now()),
    snapshot: () => model.call("trace.snapshot"),
    dispose: () => model.call("trace.disposeRecorder"),
  };
  return Object.freeze(recorder);
}

/**
 * Checks a trace's shape, limits and chain of hashes, and returns its copy.
 * @param {unknown} value An object, not JSON text.
 * @returns {TestTrace}
 */
export function parseTestTrace(value) {
  return callStatic("trace.parse", value);
}

/**
 * Gives the fixtures' outputs, as long as they are asked for in the order of the trace.
 * @param {unknown} trace
 * @param {TraceOptions} options The seed, version and fixtures that it was recorded with.
 * @returns {TestReplay}
 */
export function createTestReplay(trace, options) {
  const model = new Model();
  model.call("trace.newReplay", trace, capture(options, OPTION_NODES));
  /** @type {TestReplay} */
  const replay = {
    next: (id, input) => model.call("trace.next", id, input),
    assertComplete: () => model.call("trace.assertComplete"),
    inspect: () => model.call("trace.inspectReplay"),
    dispose: () => model.call("trace.disposeReplay"),
  };
  return Object.freeze(replay);
}
