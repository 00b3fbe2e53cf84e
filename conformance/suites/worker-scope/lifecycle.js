// importScripts, and the install and activate events.

const imports = {
  missing: outcome(() => importScripts("missing.js")),
  throwing: outcome(() => importScripts("throws.js")),
  broken: outcome(() => importScripts("broken.js")),
  invalid: outcome(() => importScripts("http://")),
  remote: outcome(() => importScripts("http://a.test/script.js")),
  twice: outcome(() => (importScripts("counts.js", "/counts.js"), imported)),
  beforeMissing: [outcome(() => importScripts("counts.js", "missing.js")).split(":")[0], imported],
};
for (const [name, result] of Object.entries(imports)) {
  probe(`import-${name}`, () => (name === "broken" ? result.split(":")[0] : result));
}
probe("import-after-install", () => outcome(() => importScripts("manifest.js")));
probe("dynamic-import", () => import("./counts.js"));

const stages = [];
const stage = (name) => {
  const holder = ["installing", "waiting", "active"].filter((slot) => registration[slot] === serviceWorker);
  stages.push(`${name}: ${serviceWorker.state} ${holder}`);
};
let installEvent, earlyClaim;
stage("script");
oninstall = (event) => {
  installEvent = event;
  stage("install");
  earlyClaim = clients.claim().catch(String);
  event.waitUntil(skipWaiting().then(() => sleep(20)).then(() => stage("installed")));
};
addEventListener("activate", (event) => {
  stage(`activate ${event.constructor.name}`);
  event.waitUntil(clients.claim().then(() => stage("claimed")));
});

probe("stages", () => (stage("later"), stages));
probe("claim-before-activation", () => earlyClaim);
probe("install-event", () => [chainOf(installEvent), installEvent.isTrusted, installEvent.cancelable]);
probe("wait-until-too-late", () => outcome(() => installEvent.waitUntil(Promise.resolve())));
probe("wait-until-on-a-made-event", () => outcome(() => new ExtendableEvent("x").waitUntil(Promise.resolve())));
probe("registration-facts", () => [registration.scope, serviceWorker.scriptURL]);
