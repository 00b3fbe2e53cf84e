import { ErrorCode } from "../constants.js";

/** @typedef {(typeof ErrorCode)[keyof typeof ErrorCode]} Code */
/** @typedef {"type" | "required" | "range" | "enum" | "unknown_field" | "secret_reference" | "invalid_json" | "budget"} Reason */

/** Every failure that the host reports. Tell them apart by `code`: the wording of a message may change. */
export class PluginSdkError extends Error {
  /**
   * @param {Code} code An unknown code becomes `invalid_contract`.
   * @param {string} [message]
   */
  constructor(code, message) {
    super(message);
    this.name = "PluginSdkError";
    /** @type {Code} */
    this.code = Object.values(ErrorCode).includes(code) ? code : ErrorCode.INVALID_CONTRACT;
  }
}

/** A value that does not match its data schema. */
export class DataValidationError extends PluginSdkError {
  /**
   * @param {string} path Where, such as `/input/tags/0`.
   * @param {Reason} reason
   * @param {Code} [code]
   * @param {string} [message]
   */
  constructor(path, reason, code = ErrorCode.INVALID_CONTRACT, message = `${path} is not valid (${reason})`) {
    super(code, message);
    this.name = "DataValidationError";
    this.path = path;
    this.reason = reason;
  }
}
