export { TEST_FAULTS, TEST_LIMITS, TEST_RESOURCE_KINDS, TRACE_OPERATIONS } from "../constants.js";
export { createTestHost } from "../host/host.js";
export { createMemoryJobStore } from "../jobs/memory-store.js";
