// `chrome.test` and `browser.test`. A test under the first passes when it calls `succeed`, as in Chromium's API tests,
// and one under the second when it returns, as in the web-platform-tests.

/** @typedef {(...args: any[]) => any} Callable */
/** @typedef {{ addListener(listener: Callable): void, removeListener(listener: Callable): void }} ChromeEvent */
/** @typedef {{ name: string, pending: number, end(hasPassed: boolean): void }} RunningTest */

// oxlint-disable-next-line no-unused-expressions
(/** @type {Record<"reportFailure" | "hasGesture" | "withGesture" | "unsupported", Callable>} */ natives) => {
  const scope = /** @type {any} */ (globalThis);
  const { chrome, console, setTimeout, clearTimeout } = scope;
  /** Under the worker's idle timeout, which would end a stuck test in silence. */
  const PATIENCE_MS = 25_000;
  /** Ends a test whose failure has been reported. */
  const ABORT = Object.freeze(new Error("chrome.test.failure"));

  /** @type {RunningTest | undefined} */
  let running;
  /** @type {Callable | undefined} */
  let exceptionHandler;

  /** @type {(message: unknown) => never} */
  const fail = (message) => {
    natives.reportFailure(`${running ? `${running.name}: ` : ""}${message ?? "chrome.test.fail() was called"}`);
    running?.end(false);
    throw ABORT;
  };
  const succeed = () => running?.end(true);
  /** @type {(holds: boolean, problem: () => string, message?: string) => void} */
  const check = (holds, problem, message) => void (holds || fail(message ? `${message}: ${problem()}` : problem()));
  /** @type {(value: unknown) => string} */
  const show = (value) => (typeof value === "bigint" ? `${value}n` : (JSON.stringify(value) ?? String(value)));

  /** @type {(value: any) => unknown} */
  const contents = (value) => {
    if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
    return [Date, String, Number, Boolean].some((kind) => value instanceof kind) ? value.valueOf() : undefined;
  };

  /** @type {(a: any, b: any) => boolean} */
  const equal = (a, b) => {
    if (a === b || Object.is(a, b)) return true;
    if (typeof a === "function") return typeof b === "function" && `${a}` === `${b}`;
    if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
    if ([Array, Map, Set].some((kind) => a instanceof kind !== b instanceof kind)) return false;
    if (a instanceof Map || a instanceof Set) {
      return a.size === b.size && [...a].every((item) => [...b].some((other) => equal(item, other)));
    }
    const keys = Object.keys(a);
    const hasSameKeys = keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key));
    return hasSameKeys && keys.every((key) => equal(a[key], b[key])) && equal(contents(a), contents(b));
  };

  /** @type {(text: string, wanted: unknown, message?: string) => void} */
  const checkText = (text, wanted, message) => {
    const fits = wanted instanceof RegExp ? wanted.test(text) : wanted == null || wanted === text;
    check(fits, () => `expected the error ${wanted instanceof RegExp ? wanted : show(wanted)}, got ${show(text)}`, message);
  };

  /** @type {(wanted?: string) => void} */
  const checkLastError = (wanted) => {
    const found = chrome.runtime.lastError?.message;
    check(found === (wanted ?? undefined), () => `expected runtime.lastError to be ${show(wanted)}, got ${show(found)}`);
  };

  /** The test passes once each function that this gives has been called. */
  const callbackAdded = () => {
    const test = running;
    let wasCalled = false;
    if (test) test.pending++;
    return () => {
      check(!wasCalled, () => "a callback ran twice");
      wasCalled = true;
      if (test && --test.pending === 0) test.end(true);
    };
  };

  /** @type {(work?: Callable, lastError?: string) => Callable} */
  const callback = (work, lastError) => {
    const done = callbackAdded();
    return (...args) => {
      checkLastError(lastError);
      const result = work?.(...args);
      done();
      return result;
    };
  };

  /** @type {(event: ChromeEvent, work: Callable) => void} */
  const once = (event, work) => {
    /** @type {Callable} */
    const listener = (...args) => (event.removeListener(listener), work(...args));
    event.addListener(listener);
  };

  /** @type {(value: unknown, reply?: Callable) => Promise<unknown> | undefined} */
  const answer = (value, reply) => {
    if (!reply) return new Promise((resolve) => chrome.runtime.getPlatformInfo ? answer(value, resolve) : resolve(value));
    // A call of the browser keeps its order with the calls before it.
    void (chrome.runtime.getPlatformInfo?.() ?? Promise.resolve()).then(() => reply(value));
  };

  /** @type {(test: Callable, passesOnReturn: boolean) => Promise<boolean>} */
  const runOne = (test, passesOnReturn) =>
    new Promise((resolve) => {
      const timer = setTimeout(() => fail(`it did not finish within ${PATIENCE_MS / 1000} s`), PATIENCE_MS);
      /** @type {RunningTest} */
      const self = {
        name: test.name || /** @type {any} */ (test).generatedName || "(no name)",
        pending: 0,
        end(hasPassed) {
          if (running !== self) return;
          running = exceptionHandler = undefined;
          clearTimeout(timer);
          if (hasPassed) console.log(`[SUCCESS] ${self.name}`);
          setTimeout(resolve, 0, hasPassed);
        },
      };
      running = self;
      // What the test throws is left unhandled, so that it is reported with its place.
      void (async () => test())().then(() => passesOnReturn && self.pending === 0 && self.end(true));
    });

  /** @type {(passesOnReturn: boolean) => object} */
  const namespace = (passesOnReturn) => ({
    fail,
    succeed,
    callback,
    callbackAdded,
    checkDeepEq: equal,
    /** @param {Callable[]} tests */
    async runTests(tests) {
      let hasPassed = true;
      for (const test of tests) {
        hasPassed = (await runOne(test, passesOnReturn)) && hasPassed;
        // An API call keeps the worker alive.
        await answer(undefined);
      }
      if (!hasPassed) throw ABORT;
    },
    notifyPass: () => console.log("[SUCCESS]"),
    notifyFail: (/** @type {string} */ message) => natives.reportFailure(`${message}`),
    log: (/** @type {string} */ message) => console.debug(message),
    /** @type {(value: unknown, message?: string) => void} */
    assertTrue: (value, message) => check(value === true, () => `expected true, got ${show(value)}`, message),
    /** @type {(value: unknown, message?: string) => void} */
    assertFalse: (value, message) => check(value === false, () => `expected false, got ${show(value)}`, message),
    /** @type {(a: unknown, b: unknown, message?: string) => void} */
    assertEq: (a, b, message) => check(equal(a, b), () => `${show(a)} does not equal ${show(b)}`, message),
    /** @type {(a: unknown, b: unknown, message?: string) => void} */
    assertNe: (a, b, message) => check(!equal(a, b), () => `both values are ${show(a)}`, message),
    assertNoLastError: () => checkLastError(),
    assertLastError: checkLastError,
    /** @type {(work: Callable, ...rest: any[]) => void} */
    assertThrows(work, ...rest) {
      // Older tests give a receiver and a list of arguments before the error.
      const [receiver, args, wanted, message] = Array.isArray(rest[1]) ? rest : [undefined, [], ...rest];
      try {
        work.apply(receiver, args);
      } catch (error) {
        if (error === ABORT) throw error;
        return checkText(/** @type {Error} */ (error)?.message, wanted, message);
      }
      fail(message ?? "expected an exception");
    },
    /** @type {(promise: Promise<unknown>, wanted: unknown) => Promise<void>} */
    assertPromiseRejects: (promise, wanted) =>
      promise.then(() => fail(`expected a rejection with ${wanted}`), (error) => checkText(`${error}`, wanted)),
    callbackPass: (/** @type {Callable} */ work) => callback(work),
    callbackFail: (/** @type {string} */ lastError, /** @type {Callable} */ work) => callback(work, lastError),
    /** @type {(event: ChromeEvent, work?: Callable) => unknown} */
    listenOnce(event, work) {
      if (!work) return new Promise((resolve) => once(event, (...args) => resolve(args.length === 1 ? args[0] : args)));
      const done = callbackAdded();
      once(event, (...args) => (work(...args), done()));
    },
    /** @type {(event: ChromeEvent, work: Callable) => Callable} */
    listenForever(event, work) {
      const done = callbackAdded();
      /** @type {Callable} */
      const listener = (...args) => void work(...args);
      event.addListener(listener);
      return () => (event.removeListener(listener), done());
    },
    // Tests put this port in their URLs, so the default one makes them plain origins for --site.
    getConfig: (/** @type {Callable} */ reply) => answer({ testServer: { port: 80 } }, reply),
    sendMessage: (/** @type {string} */ text, /** @type {Callable} */ reply) => (console.debug(text), answer("", reply)),
    waitForRoundTrip: answer,
    /** @param {string} url */
    async loadScript(url) {
      if (scope.importScripts) return scope.importScripts(url);
      const script = Object.assign(scope.document.createElement("script"), { src: url });
      await new Promise((onload, onerror) => scope.document.body.append(Object.assign(script, { onload, onerror })));
    },
    setExceptionHandler: (/** @type {Callable} */ handler) => void (exceptionHandler = handler),
    isProcessingUserGesture: natives.hasGesture,
    runWithUserGesture: natives.withGesture,
    ...Object.fromEntries(
      ["getApiDefinitions", "getApiFeatures", "getModuleSystem", "openFileUrl", "sendScriptResult"].map((name) => [
        name,
        () => natives.unsupported(`chrome.test.${name}`),
      ]),
    ),
  });

  /** @type {(thrown: any) => boolean} */
  const absorbs = (thrown) => {
    if (thrown === ABORT) return true;
    const handler = exceptionHandler;
    if (handler) setTimeout(handler, 0, `${thrown}`, thrown);
    else running?.end(false);
    return handler !== undefined;
  };

  return { chrome: namespace(false), browser: namespace(true), absorbs };
};
