import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createPluginHost } from "extsim/plugin";
import { createFaultController, createMemoryJobStore, createMemoryWorkspace, createTestClock } from "extsim/plugin/testing";
import { command, plugin, PORT_GRANTS, settle } from "./host-support.mjs";

export const START = 1700000000000;
export const SCOPE = { projectId: "example-project", sessionId: "example-session" };
export const CONFLICT = { code: "conflict" };
export const DENIED = { code: "permission_denied" };
export const CANCELLED = { code: "cancelled" };
export const UNAVAILABLE = { code: "capability_unavailable" };

export const sha256 = (data) => createHash("sha256").update(data).digest("hex");
export const uuid = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const never = () => new Promise(() => {});

export const FILES = { "report.txt": "héllo", "data.bin": Uint8Array.of(0, 1, 2, 253, 254, 255) };

export const IDENTITY = {
  schemaVersion: 1,
  storeId: uuid(999),
  workspaceId: SCOPE.projectId,
  workspaceIdentity: sha256("workspace"),
};

export const storage = (store, fields) => ({
  store,
  workspaceIdentity: IDENTITY.workspaceIdentity,
  pluginArtifacts: { clerk: sha256("clerk"), other: sha256("other") },
  ...fields,
});

/**
 * A host with jobs, whose plugin `clerk` has the command `work`. `start(handler)` runs it as job 1, 2, ...
 * `options` may be a function of the fixtures.
 */
export async function jobHost(options) {
  const clock = createTestClock();
  const faults = createFaultController(clock.runtime);
  const workspace = createMemoryWorkspace({ files: FILES, faults, runtime: clock.runtime });
  const host = createPluginHost({
    grants: PORT_GRANTS,
    runtime: clock.runtime,
    workspace: workspace.port,
    jobs: true,
    binaryArtifacts: true,
    ...(typeof options === "function" ? options({ clock, faults, workspace }) : options),
  });
  const handlers = [];
  const kit = { host, clock, faults, workspace };
  kit.activate = (id = "clerk") =>
    host.activate(
      plugin(
        (context) => {
          kit.context = context;
          kit.registration = context.registerCommand(command("work"), (input, call) => handlers[input]?.(call) ?? null);
        },
        { id },
      ),
    );
  kit.start = (handler, fields) => {
    const index = handlers.push(handler) - 1;
    return host.startCommandJob("clerk", "work", index, { jobId: uuid(index + 1), ...fields }).jobId;
  };
  /** Resolves to the snapshot once nothing more can happen without time passing. */
  kit.run = async (handler, fields) => {
    const jobId = kit.start(handler, fields);
    await settle();
    return host.getJob(jobId);
  };
  /** Runs assertions in a job, and lets their failures through. */
  kit.inside = async (handler) => {
    let done;
    const snapshot = await kit.run(({ job }) => (done = (async () => handler(job))()).then(() => null));
    await done;
    assert.equal(snapshot.state, "succeeded");
    return snapshot;
  };
  await kit.activate();
  return kit;
}

/** As `jobHost`, with a memory store whose writes are logged in `writes`. */
export async function storedJobHost({ snapshot, options, ...fields } = {}) {
  const writes = [];
  let store;
  const kit = await jobHost(({ faults }) => {
    store = createMemoryJobStore({ identity: IDENTITY, snapshot, faults });
    const write = (record, expected) => writes.push(record) && store.write(record, expected);
    return { jobStorage: storage({ ...store, write }, fields), ...options };
  });
  return Object.assign(kit, { store, writes });
}
