// The model admits a change to the offscreen document, the test's gate may hold or fail it, and the model makes it.

import type { Driver } from "./driver.js";
import type { BrowserMethod, BuiltIn, Reply } from "./method-types.js";
import type { Registry } from "./registry.js";
import type { Surface } from "./surface.js";

/** Adds `harness.offscreen`'s own members to `surface`. A reset cancels the change that is being held. */
export function addOffscreenControls(surface: Surface, driver: Driver, registry: Registry): { reset(): void } {
  let held: Reply | undefined;

  function finish(reply: Reply, failure?: { error: unknown }): void {
    if (held !== reply) return;
    held = undefined;
    try {
      driver.run("finishOffscreenChange", !failure);
    } catch (error) {
      failure = { error };
    }
    if (failure) reply.reject(failure.error);
    else reply.resolve();
  }

  function gate(method: string, name: string): BrowserMethod {
    const control = surface.methods.create({ name, invocation: "promise", builtIn: (_, reply) => reply.resolve() });
    const gated: BuiltIn = (args, reply) => {
      const admitted = () => {
        held = reply;
        control.api(...args).then(
          () => finish(reply),
          (error: unknown) => finish(reply, { error }),
        );
      };
      driver.call(method, args, { ...reply, resolve: admitted });
    };
    surface.define(method, gated);
    return control;
  }

  surface.extend("offscreen", {
    beforeCreate: gate("offscreen.createDocument", "offscreen.beforeCreate"),
    beforeClose: gate("offscreen.closeDocument", "offscreen.beforeClose"),
    get context() {
      const [info] = registry.list({ kinds: ["offscreen"] });
      return info && registry.get(info.contextId);
    },
  });
  return { reset: () => held && finish(held, { error: new Error("The offscreen operation was cancelled by reset.") }) };
}
