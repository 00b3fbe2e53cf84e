// Every method of a regular expression goes through `exec`, once that is not the engine's own.
(() => {
  "use strict";
  const { apply, defineProperty, getPrototypeOf } = Reflect;
  const prototype = /** @type {RegExp} */ (getPrototypeOf(/(?:)/));
  const original = prototype.exec;
  const { slice } = Array.prototype;
  /** @type {(string | undefined)[]} */
  let groups = [""];
  let [subject, input, index] = ["", "", 0];

  const { exec } = {
    /** @param {string} text */
    exec(text) {
      const match = apply(original, this, [text]);
      if (match !== null) {
        groups = apply(slice, match, []);
        subject = input = match.input;
        index = match.index;
      }
      return match;
    },
  };
  defineProperty(prototype, "exec", { value: exec });

  /** @type {(names: string[], get: () => string, set?: (value: unknown) => void) => void} */
  const define = (names, get, set = () => {}) => {
    for (const name of names) defineProperty(prototype.constructor, name, { get, set, enumerable: false, configurable: true });
  };
  /** @param {number} number */
  const group = (number) => groups[number] ?? "";
  define(["input", "$_"], () => input, (value) => void (input = `${value}`));
  define(["lastMatch", "$&"], () => group(0));
  define(["lastParen", "$+"], () => (groups.length > 1 ? group(groups.length - 1) : ""));
  define(["leftContext", "$`"], () => subject.slice(0, index));
  define(["rightContext", "$'"], () => subject.slice(index + group(0).length));
  for (let number = 1; number <= 9; number++) define([`$${number}`], () => group(number));
})();
