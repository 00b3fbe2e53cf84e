// Stands in for the counter functions that Istanbul declares beside a module's code. Each `cov_x().s[3]++` is passed
// on at once, so counts survive a realm that is stopped.
(() => {
  "use strict";
  const Trap = Proxy;

  /**
   * @param {(path: string) => void} hit
   * @param {string} name
   */
  return (hit, name) => {
    /** @type {(path: string) => object} */
    const counters = (path) =>
      new Trap({}, { get: () => 0, set: (_, index) => (hit(`${path} ${/** @type {string} */ (index)}`), true) });
    /** @type {(path: string) => object} */
    const branches = (path) => new Trap({}, { get: (_, index) => counters(`${path} ${/** @type {string} */ (index)}`) });
    const file = {
      s: counters(`${name} s`),
      f: counters(`${name} f`),
      b: branches(`${name} b`),
      bT: branches(`${name} bT`),
    };
    return () => file;
  };
})();
