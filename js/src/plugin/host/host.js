import { Model, attempt, checkRuntime } from "../core/model.js";
import { language } from "../language/hosted.js";
import { jobs } from "../jobs/host.js";
import { secretPort } from "../secrets/command.js";
import { settingsPorts } from "../settings/port.js";
import { Activations } from "./activation.js";
import { commands } from "./commands.js";
import { ports } from "./ports.js";

/** @import { Disposable } from "../core/types.js" */
/** @import { PluginHost, PluginHostOptions } from "./types.js" */

/**
 * What one part adds to the host, and to each plugin's context.
 * @typedef {object} Part
 * @property {Partial<PluginHost>} [host]
 * @property {(activation: number) => object} [context]
 */

/** @type {((host: HostCore) => Part)[]} Each is called once, in order, when a host is created. */
const PARTS = [
  commands,
  language,
  ports,
  settingsPorts,
  secretPort,
  jobs,
];

/** What the parts of one host share. */
export class HostCore {
  /** @type {Map<number, {value: any, cleanup?: () => void}>} */
  #registrations = new Map();

  /** @param {PluginHostOptions} options */
  constructor(options) {
    this.options = options;
    this.runtime = checkRuntime(options?.runtime);
    this.model = new Model(this.runtime);
    this.model.call("host.new", isObject(options) ? coreOptions(options) : options);
    /** As they were when the host was created. */
    this.backends = new Map(Object.entries(options.backends ?? {}));
    this.model.on("unregistered", (id) => {
      const registration = this.#registrations.get(id);
      this.#registrations.delete(id);
      registration?.cleanup?.();
    });
  }

  /**
   * Holds a handler or a provider until Rust ends its registration.
   * @param {number} id From `Host::register`.
   * @param {unknown} value
   * @param {() => void} [cleanup] Runs when it ends, and must not throw.
   * @returns {Disposable} For the plugin.
   */
  keep(id, value, cleanup) {
    this.#registrations.set(id, { value, cleanup });
    return Object.freeze({ dispose: () => this.model.call("host.unregister", id) });
  }

  /**
   * What `keep` holds for a registration.
   * @param {number} id
   */
  kept(id) {
    return this.#registrations.get(id)?.value;
  }
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {PluginHostOptions} options */
function coreOptions({ hostId, scope, grants, backends, workspace }) {
  // A port may be any object, and its methods are looked up at each call.
  return { hostId, scope, grants, backends, workspace: isObject(workspace) ? {} : workspace };
}

/** @type {WeakMap<object, HostCore>} */
const cores = new WeakMap();

/**
 * Creates a host. It grants nothing and mounts nothing unless told to.
 * @param {PluginHostOptions} [options]
 * @returns {PluginHost}
 */
export function createPluginHost(options = {}) {
  const core = new HostCore(options);
  const { model } = core;
  const parts = PARTS.map((create) => create(core));
  const partsOfContext = (/** @type {number} */ id) => Object.assign({}, ...parts.map((part) => part.context?.(id)));
  const activations = new Activations(model, partsOfContext, options.runtime);

  /** @type {Partial<PluginHost>} */
  const own = {
    activate: (plugin) => attempt(() => activations.activate(plugin)),
    deactivate: (pluginId) => model.call("host.deactivate", pluginId),
    replaceGrants: (grants) => model.call("host.replaceGrants", grants),
    listPlugins: () => model.call("host.listPlugins"),
    inspect: () => model.call("host.inspect"),
    dispose: () => model.call("host.dispose"),
  };
  const host = Object.freeze(Object.assign(own, ...parts.map((part) => part.host)));
  cores.set(host, core);
  return host;
}

/**
 * A host for diagnostics plugins, which by default grants what they need.
 * @param {Pick<PluginHostOptions, "scope" | "grants">} [options]
 * @returns {PluginHost}
 */
export function createTestHost(options = {}) {
  if (!isObject(options)) return createPluginHost(options);
  const { scope, grants = ["document.read", "diagnostics.publish"] } = options;
  return createPluginHost({ scope, grants });
}

/**
 * A sentence for each plugin, registration and operation that is still open, which says who opened it.
 * @param {PluginHost} host
 * @returns {readonly string[]}
 */
export function describeOpenWork(host) {
  return /** @type {HostCore} */ (cores.get(host)).model.call("host.describeOpenWork");
}
