// A handler's `secrets`.

import { members } from "../core/members.js";
import { attempt, ignore, optional } from "../core/model.js";
import { ownValue } from "../core/wire.js";

/** @import { HostCore, Part } from "../host/host.js" */
/** @import { CommandSecrets, SecretPort } from "./types.js" */

/** @type {WeakMap<HostCore, SecretPort | undefined>} As it was when the host was created. */
const resolvers = new WeakMap();

/**
 * @param {HostCore} host
 * @returns {Part}
 */
export function secretPort(host) {
  const { secrets } = host.options;
  host.model.call("commandSecrets.configure", members(secrets, ["withSecret"]));
  resolvers.set(host, secrets);
  return {};
}

/**
 * @param {HostCore} host
 * @param {number} run From `Host::open_secrets`.
 * @param {AbortSignal} handlerSignal Its abort ends the run's leases, so that their bytes are zeroed at once.
 * @returns {CommandSecrets}
 */
export function commandSecrets(host, run, handlerSignal) {
  const { model } = host;
  handlerSignal.addEventListener("abort", () => {
    model.call("commandSecrets.abort", run, model.describe(handlerSignal.reason));
  });
  /** @type {CommandSecrets["withSecret"]} */
  const withSecret = (given, callback, options) =>
    attempt(() => {
      const { id, reference, scope, timeoutMs } = model.call("commandSecrets.lease", run, given, callback, options);
      /** @param {AbortSignal} signal */
      const lease = (signal) =>
        resolvers.get(host)?.withSecret(reference, scope, callback, Object.freeze({ signal, timeoutMs }));
      const done = model.perform(id, lease, { signal: ownValue(options, "signal"), read: ignore, startNow: true });
      return optional(done); // The host itself aborts a lease that the handler did not wait for.
    });
  return Object.freeze({ withSecret });
}
