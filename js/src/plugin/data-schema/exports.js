export { DataValidationError } from "../core/errors.js";
