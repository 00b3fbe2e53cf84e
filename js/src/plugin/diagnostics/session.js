import { Model, callStatic } from "../core/model.js";
import { measure } from "./measure.js";

/** @import { DiagnosticReport, DiagnosticSession, DiagnosticSessionOptions } from "./types.js" */

/**
 * Times operations. It is off unless `enabled`, owns no timer, and keeps no arguments, results or error text.
 * @param {DiagnosticSessionOptions} [options]
 * @returns {DiagnosticSession}
 */
export function createDiagnosticSession(options) {
  const model = new Model();
  const enabled = model.call("profiler.new", options);
  const { now = () => performance.now() } = options ?? {};

  /** @param {string} operation @param {unknown[]} args */
  function callNow(operation, ...args) {
    if (enabled) model.call("profiler.observe", now());
    return model.call(operation, ...args);
  }

  /** @type {DiagnosticSession} */
  const session = {
    begin(operation, metadata) {
      const { id, number } = callNow("profiler.begin", operation, metadata);
      return Object.freeze({ id, end: (/** @type {unknown} */ outcome) => (id ? callNow("profiler.end", number, outcome) : undefined) });
    },
    measure(operation, callback, metadata) {
      if (typeof callback !== "function") callStatic("profiler.checkFunction", "callback", callback);
      return measure(() => session.begin(operation, metadata), callback);
    },
    snapshot: () => callNow("profiler.snapshot"),
    clear: () => model.call("profiler.clear"),
    dispose: () => model.call("profiler.dispose"),
  };
  return Object.freeze(session);
}

/**
 * Checks what a session's `snapshot` returned, and returns its copy.
 * @param {unknown} value
 * @returns {DiagnosticReport}
 */
export function parseDiagnosticReport(value) {
  return callStatic("profiler.parseReport", value);
}
