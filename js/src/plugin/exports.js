export {
  CODE_ACTION_KINDS,
  ErrorCode,
  LANGUAGE_CAPABILITIES,
  LANGUAGE_DISPLAY_LIMITS,
  LANGUAGE_EDIT_LIMITS,
  LANGUAGE_FEATURES,
  LANGUAGE_LIMITS,
  LIMITS,
  PROTOCOL_VERSION,
  SEMANTIC_STYLE_KEYS,
} from "./constants.js";
export { PluginSdkError } from "./core/errors.js";
export { createPluginHost } from "./host/host.js";
export * from "./host/validators.js";
export * from "./language/registries.js";
export * from "./language/validators.js";
