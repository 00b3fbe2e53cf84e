import { attempt, checkRuntime, ignore, Model } from "../core/model.js";
import { isBytes, ownValue } from "../core/wire.js";
import { openItems } from "../testing/leaks.js";

/** @import { SecretCallback, SecretResolver, SecretResolverOptions } from "./types.js" */

/**
 * Issues references to secrets, and lends a secret's bytes to a callback. It fits a host's `secrets` option.
 * @param {SecretResolverOptions} options
 * @returns {SecretResolver}
 */
export function createSecretResolver(options) {
  const [runtime, now] = [checkRuntime(ownValue(options, "runtime")), ownValue(options, "now")];
  const model = new Model(typeof now === "function" ? { ...runtime, now: () => now() } : runtime);
  model.call("secrets.new", options);
  const { resolve, authorize } = options;

  /** @param {any} question */
  function ask(question) {
    try {
      const answer = authorize(question);
      Promise.resolve(answer).catch(ignore); // A promise is a refusal, however it settles.
      return answer === true;
    } catch {
      return false;
    }
  }

  /**
   * Each `model.call` throws if the lease may not go on. Rust is shown the secret's length and the type of the
   * callback's result, and never their contents.
   * @param {{lease: number, request: any, question: any}} plan
   * @param {SecretCallback} callback
   * @param {AbortSignal} signal
   */
  async function lend({ lease, request, question }, callback, signal) {
    const check = () => {
      model.call("secrets.running", lease);
      model.call("secrets.authorized", lease, ask(question));
    };
    check();
    const secret = await resolve(request, Object.freeze({ signal }));
    check();
    model.call("secrets.resolved", lease, isBytes(secret) ? secret.length : null);

    const copy = new Uint8Array(secret);
    // If the callback has transferred the buffer, the copy is empty and `fill` would throw.
    const zero = () => copy.length > 0 && Uint8Array.prototype.fill.call(copy, 0);
    signal.addEventListener("abort", zero);
    let result;
    try {
      result = typeof (await callback(copy, Object.freeze({ signal })));
    } finally {
      zero();
      signal.removeEventListener("abort", zero);
    }
    check();
    return result;
  }

  /** @type {SecretResolver} */
  const resolver = {
    issue: (options) => model.call("secrets.issue", options),
    revoke: (reference) => model.call("secrets.revoke", reference),
    withSecret: (reference, scope, callback, options) =>
      attempt(() => {
        const plan = model.call("secrets.lease", reference, scope, callback, options);
        return model.perform(plan.id, (signal) => lend(plan, callback, signal), { signal: options?.signal });
      }),
    inspect: () => model.call("secrets.inspect"),
    dispose: () => model.call("secrets.dispose"),
  };
  openItems.set(resolver, () => model.call("secrets.leaks"));
  return Object.freeze(resolver);
}
