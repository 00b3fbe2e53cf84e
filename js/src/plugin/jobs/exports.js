export { JOB_LIMITS } from "../constants.js";
