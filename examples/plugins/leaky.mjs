// A plugin with a bug: it returns no disposer, so its timer outlives it.

import { definePlugin } from "extsim/plugin";
import { manifest } from "./manifest.mjs";

const leaky = manifest({ id: "leaky", name: "Leaky", capabilities: ["commands"], permissions: [] });

export default definePlugin(leaky, () => {
  setInterval(() => console.log("polling"), 500);
});
