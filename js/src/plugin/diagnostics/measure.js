import { callStatic } from "../core/model.js";
import { ownValue } from "../core/wire.js";

/** @import { DiagnosticSpan } from "./types.js" */

/**
 * Profiling never changes the outcome of the work.
 * @template T
 * @param {() => T} step
 */
function quietly(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/**
 * Runs work inside a span, and passes its result or error through.
 * @template T
 * @param {() => DiagnosticSpan} begin
 * @param {(spanId: string | null) => T} work
 * @param {() => unknown} [counts] What is in use when the work ends.
 * @returns {T}
 */
export function measure(begin, work, counts) {
  const span = quietly(begin);
  if (!span?.id) return work(null);

  /** @param {{code: unknown}} [thrown] */
  const end = (thrown) => quietly(() => span.end(callStatic("profiler.outcome", thrown, counts && quietly(counts))));
  /** @param {any} result */
  const succeed = (result) => {
    end();
    return result;
  };
  /** @param {unknown} error @returns {never} */
  const fail = (error) => {
    end({ code: ownValue(error, "code") });
    throw error;
  };

  /** @type {any} */
  let result;
  try {
    result = work(span.id);
  } catch (error) {
    fail(error);
  }
  const isPromised = quietly(() => typeof result.then === "function");
  return isPromised ? /** @type {T} */ (Promise.resolve(result).then(succeed, fail)) : succeed(result);
}
