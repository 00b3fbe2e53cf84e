export { TEST_FAULTS, TEST_LIMITS, TEST_RESOURCE_KINDS, TRACE_OPERATIONS } from "../constants.js";
export { createTestHost } from "../host/host.js";
export { createMemoryJobStore } from "../jobs/memory-store.js";
export { createTestClock, flushTestMicrotasks } from "./clock.js";
export { createFaultController } from "./faults.js";
export { createTestResources } from "./resources.js";
export { createScenarioHost } from "./scenario.js";
export { createTestRecorder, createTestReplay, parseTestTrace } from "./trace.js";
export { createMemoryWorkspace } from "./workspace.js";
