import { Providers } from "./providers.js";

/** @import { HostCore, Part } from "../host/host.js" */
/** @import { LanguageContext, LanguageHost, LanguageResult } from "./types.js" */

/**
 * @param {HostCore} core
 * @returns {Part}
 */
export function language({ model }) {
  const providers = new Providers(model, "host.unregister");
  const { results } = providers;

  /** @param {string} operation @param {LanguageResult} result @param {number} index */
  const prepare = (operation, result, index) => {
    const known = results.get(result);
    return model.call(operation, known?.ticket, known && result.data, index, known?.request);
  };
  /** @param {LanguageResult} result */
  const release = (result) => {
    model.call("providers.release", results.get(result)?.ticket);
    results.delete(result);
  };

  /** @type {LanguageHost} */
  const host = {
    setDocument: (document) => model.call("providers.setDocument", document),
    requestDiagnostics: (options) => providers.call("providers.requestDiagnostics", options),
    requestLanguage: (kind, ...[input, options]) => providers.call("providers.requestLanguage", options, input, kind),
    resolveCompletion: (token, options) => providers.call("providers.resolveCompletion", options, token),
    resolveCodeAction: (token, options) => providers.call("providers.resolveCodeAction", options, token),
    validateLanguageResult(result) {
      model.call("providers.validate", results.get(result)?.ticket);
      return result;
    },
    prepareCompletion: (result, index = 0) => prepare("providers.prepareCompletion", result, index),
    prepareCodeAction: (result, index = 0) => prepare("providers.prepareCodeAction", result, index),
    prepareFormatting(result) {
      model.call("providers.validateFormatting", results.get(result)?.ticket);
      return result.data;
    },
    releaseLanguageResult: release,
    releaseCompletion: release,
    releaseCodeActions: release,
    languageCapabilities: () => model.call("providers.capabilities"),
  };

  /** @type {(activation: number) => LanguageContext} */
  const context = (activation) => ({
    registerDiagnosticsProvider: (selector, provider) =>
      providers.register("providers.registerDiagnostics", selector, provider, activation),
    registerLanguageProvider: (kind, selector, provider) =>
      providers.register("providers.registerLanguage", selector, provider, activation, kind),
  });
  return { host, context };
}
