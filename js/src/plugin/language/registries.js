import { checkRuntime, Model } from "../core/model.js";
import { ownValue } from "../core/wire.js";
import { Providers } from "./providers.js";

/** @import { DiagnosticsRegistry, DiagnosticsRequest, RegistryOptions } from "./types.js" */
/** @import { LanguageFeature, LanguageRegistry, LanguageRequest } from "./types.js" */

/**
 * Chooses and calls diagnostics providers as a host does, but with no manifests, grants or current document.
 * @param {RegistryOptions<DiagnosticsRequest>} [options]
 * @returns {DiagnosticsRegistry}
 */
export function createDiagnosticsRegistry(options) {
  return Object.freeze(createRegistry("registry.newDiagnostics", options).methods);
}

/**
 * Chooses and calls the providers of one kind as a host does, but with no manifests, grants or current document.
 * @template {LanguageFeature} K
 * @param {K} kind
 * @param {RegistryOptions<LanguageRequest<K>>} [options]
 * @returns {LanguageRegistry<K>}
 */
export function createLanguageRegistry(kind, options) {
  const { methods, providers } = createRegistry("registry.newLanguage", options, kind);
  /** @type {LanguageRegistry<K>["resolve"]} */
  const resolve = (token, options) => providers.call("registry.resolve", options, token);
  return Object.freeze({ ...methods, resolve });
}

/**
 * @param {string} operation
 * @param {RegistryOptions<any> | undefined} options
 * @param {LanguageFeature} [kind]
 */
function createRegistry(operation, options, kind) {
  const model = new Model(checkRuntime(ownValue(options, "runtime")));
  model.call(operation, options, kind);
  const isCurrent = options?.isCurrent ?? (() => true);
  const providers = new Providers(model, "registry.unregister", ({ id, request }) => {
    try {
      if (isCurrent(request)) return;
    } catch {
      // A check that fails cannot vouch for the request.
    }
    model.call("registry.outdated", id);
  });

  /** @type {Omit<LanguageRegistry<any>, "resolve"> & DiagnosticsRegistry} */
  const methods = {
    /** @param {string} pluginId @param {unknown} selector @param {unknown} provider @param {unknown} [extras] */
    register: (pluginId, selector, provider, extras) =>
      providers.register("registry.register", selector, provider, pluginId, extras),
    /** @param {unknown} request @param {any} [options] */
    request: (request, options) => providers.call("registry.request", options, request),
    invalidate: () => model.call("registry.invalidate"),
    inspect: () => model.call("registry.inspect"),
    dispose: () => model.call("registry.dispose"),
  };
  return { methods, providers };
}
