/** A version 2 manifest for the plugin in `ID.mjs`. */
export function manifest({ id, ...fields }) {
  return {
    manifestVersion: 2,
    id,
    publisher: "example",
    version: "1.0.0",
    protocolVersion: 1,
    entry: `./${id}.mjs`,
    runtime: "workspace",
    supportedHosts: ["workspace-host"],
    license: "MIT",
    source: { visibility: "open", licenseFile: "LICENSE-MIT" },
    ...fields,
  };
}
