// A plugin with a bug: it returns no disposer, so its timer outlives it.

import { definePlugin } from "extsim/plugin";
import { manifest } from "./manifest.mjs";

export default definePlugin(manifest({ id: "leaky", name: "Leaky", capabilities: ["commands"], permissions: [] }), () => {
  setInterval(() => console.log("polling"), 500);
});
