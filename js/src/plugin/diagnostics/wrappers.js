import { callStatic } from "../core/model.js";
import { measure } from "./measure.js";

/** @import { DiagnosticOperation, DiagnosticSession } from "./types.js" */

/** @type {Map<string, DiagnosticOperation>} */
const RECORDED_AS = new Map([
  ["activate", "activation"],
  ["executeCommand", "command"],
  ["requestDiagnostics", "language"],
  ["requestLanguage", "language"],
  ["resolveCompletion", "language"],
  ["resolveCodeAction", "language"],
  ["startCommandJob", "job"],
  ["cancelJob", "job"],
  ["readJobArtifact", "binary"],
  ["readJobBinaryArtifactChunk", "binary"],
  ["dispose", "dispose"],
]);

/**
 * A host with the same methods, whose operations the session measures.
 * @template {object} Host
 * @param {Host} host Its methods must be its own enumerable properties.
 * @param {DiagnosticSession} session
 * @returns {Host}
 */
export function profileHost(host, session) {
  callStatic("profiler.checkHost", host);
  callStatic("profiler.checkFunction", "session.begin", session?.begin);
  const counts = () => /** @type {any} */ (host).inspect?.();
  const methods = Object.entries(host).map(([name, method]) => {
    const operation = RECORDED_AS.get(name);
    if (!operation) return [name, method.bind(host)];
    const begin = () => session.begin(operation, { queueDepth: counts()?.pendingOperations });
    return [name, (/** @type {unknown[]} */ ...args) => measure(begin, () => method.apply(host, args), counts)];
  });
  return Object.freeze(Object.fromEntries(methods));
}

/**
 * A function that calls `transport` with the same `this` and arguments, measured as `transport`.
 * @template {(this: any, ...args: any[]) => unknown} Transport
 * @param {Transport} transport
 * @param {DiagnosticSession} session
 * @returns {Transport}
 */
export function profileTransport(transport, session) {
  callStatic("profiler.checkFunction", "transport", transport);
  callStatic("profiler.checkFunction", "session.measure", session?.measure);
  return /** @type {Transport} */ (
    function (...args) {
      return session.measure("transport", () => transport.apply(this, args));
    }
  );
}
