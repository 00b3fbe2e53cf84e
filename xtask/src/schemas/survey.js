// Runs in each context of each generated extension, and prints what `chrome` holds there.

/**
 * Lists every member under `object` by its dotted path, in the browser's own order.
 * @param {Record<string, any>} object
 * @param {string} prefix
 * @param {Record<string, object>} found
 */
function walk(object, prefix, found) {
  for (const [key, value] of Object.entries(object)) {
    const path = prefix + key;
    const isEnum = /^[A-Z]/.test(key);
    if (value === undefined || value === null) continue;
    if (typeof value === "function") found[path] = { is: "function", label: labelOf(value) };
    else if (typeof value !== "object" || isEnum) found[path] = { is: "value", value };
    else if ("addListener" in value) found[path] = { is: "event" };
    else {
      found[path] = { is: "object" };
      walk(value, `${path}.`, found);
    }
  }

  /**
   * The name that a function gives itself in errors. Nothing takes this many arguments, so nothing runs.
   * @param {Function} method
   */
  function labelOf(method) {
    try {
      method.apply(object, Array(12).fill(0));
    } catch (error) {
      return /Error in invocation of ([\w.]+)\(/.exec(String(error))?.[1];
    }
  }
}

/**
 * @param {string} name
 * @param {unknown} result
 */
function report(name, result) {
  console.log(`SURVEY ${name} ${JSON.stringify(result)}`);
}

/**
 * @param {string} extension
 * @param {string} context
 */
function survey(extension, context) {
  const { chrome, browser } = /** @type {any} */ (globalThis);
  /** @type {Record<string, object>} */
  const found = {};
  walk(chrome, "", found);
  for (const name of Object.keys(chrome)) {
    if (found[name] && browser?.[name]) found[name] = { ...found[name], inBrowser: true };
  }
  report(`${extension}/${context}`, found);
}

/**
 * Reports which of `names` the browser knows as permissions, and which it granted this extension.
 * @param {string[]} names
 */
async function surveyPermissions(names) {
  const { permissions } = /** @type {any} */ (globalThis).chrome;
  const known = [];
  for (const name of names) {
    const error = await permissions.contains({ permissions: [name] }).then(() => "", String);
    if (!error.includes("not a recognized permission")) known.push(name);
  }
  report("permissions", { known, granted: (await permissions.getAll()).permissions });
}
