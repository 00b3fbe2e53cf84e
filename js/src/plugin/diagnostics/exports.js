export { DIAGNOSTIC_LIMITS, DIAGNOSTIC_OPERATIONS, DIAGNOSTIC_RESOURCES } from "../constants.js";
export { createDiagnosticSession, parseDiagnosticReport } from "./session.js";
export { profileHost, profileTransport } from "./wrappers.js";
