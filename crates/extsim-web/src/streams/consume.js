// The ways to use up a readable stream: piping, teeing, iterating, and reading it as a body.
/* oxlint-disable no-unused-vars */

/** @param {string} method @param {unknown} from @param {any} to @param {any} options */
function startPipe(method, from, to, options) {
  const refusal = (/** @type {string} */ detail) => cannotExecute(method, "ReadableStream", detail);
  const sink = writables.states.get(to);
  if (!sink) throw refusal("parameter 1 is not of type 'WritableStream'.");
  const { preventAbort, preventCancel, preventClose, signal } = options ?? {};
  if (signal !== undefined && !streamNatives.isSignal(signal))
    throw refusal("Failed to convert value to 'AbortSignal'.");
  const source = unlocked(from, method, "Cannot pipe a locked stream");
  if (sink.writer) throw refusal("Cannot pipe to a locked stream");

  const [reader, writer, result] = [new Reading(source), new Writing(sink), deferred()];
  source.isDisturbed = true;
  let isEnding = false;
  /** @type {Promise<unknown>} */
  let lastWrite = NativePromise.resolve();

  /** Lets the writes finish, and ends with `action`. @param {() => unknown} action @param {unknown[]} errors */
  async function end(action, ...errors) {
    if (isEnding) return;
    isEnding = true;
    for (let awaited; sink?.isOpen && awaited !== lastWrite;) await (awaited = lastWrite);
    await attempt(action).catch((error) => errors.unshift(error));
    writer.release();
    reader.release();
    if (errors.length) result.reject(errors[0]);
    else result.resolve();
  }
  const abortSink = (/** @type {unknown} */ error) => preventAbort || sink.abort(error);
  const cancelSource = (/** @type {unknown} */ error) =>
    preventCancel || source.state !== "readable" || source.cancel(error);
  const closeSink = () => {
    if (preventClose || sink.closing) return undefined;
    return sink.state === "errored" ? NativePromise.reject(sink.error) : sink.close();
  };
  const sinkFailed = (/** @type {unknown} */ error) => end(() => cancelSource(error), error);

  if (signal)
    streamNatives.onAbort(signal, (error) =>
      end(() => NativePromise.all([abortSink(error), cancelSource(error)]), error),
    );
  if (sink.state === "errored" && source.state !== "errored") sinkFailed(sink.error);
  if (sink.closing && source.state === "readable") sinkFailed(new TypeError("Destination stream closed"));
  reader.closed.promise.then(
    () => end(closeSink),
    (error) => end(() => abortSink(error), error),
  );
  writer.closed.promise.catch(sinkFailed);

  function step() {
    if (isEnding) return;
    const chunk = (/** @type {unknown} */ value) => {
      // Never inside the source's own call of `enqueue`.
      const queued = NativePromise.resolve().then(() => [sink?.write(value)]);
      lastWrite = queued.then(([written]) => written).catch(ignore);
      queued.then(step);
    };
    writer.ready.promise.then(() => isEnding || source.read({ chunk, close: ignore, error: ignore }), ignore);
  }
  step();
  return result.promise;
}

/** @param {Readable} source */
function tee(source) {
  const [reader, cancelled] = [new Reading(source), deferred()];
  /** @type {unknown[]} */
  const reasons = [];
  let [cancels, isReading, readsAgain] = [0, false, false];
  const close = () => {
    for (const branch of branches) branch.close();
    if (cancels < 2) cancelled.resolve();
  };
  /** @param {any} value */
  async function chunk(value) {
    await undefined;
    readsAgain = false;
    const copy = source.isBytes ? value.slice() : value;
    branches[0].enqueue(value);
    branches[1].enqueue(copy);
    isReading = false;
    if (readsAgain) pull();
  }
  function pull() {
    readsAgain = isReading;
    if (isReading) return;
    isReading = true;
    source.read({ chunk, close, error: ignore });
  }
  const branches = [0, 1].map((index) => {
    const cancel = (/** @type {unknown} */ reason) => {
      reasons[index] = reason;
      if (++cancels === 2) cancelled.resolve(source.cancel(reasons));
      return cancelled.promise;
    };
    return Object.assign(new Readable({ pull, cancel }), { isBytes: source.isBytes });
  });
  reader.closed.promise.catch((error) => {
    for (const branch of branches) branch.fail(error);
    if (cancels < 2) cancelled.resolve();
  });
  return branches.map((branch) => branch.expose());
}

const asyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

/** @param {Reading} reader @param {boolean} preventCancel */
function iterate(reader, preventCancel) {
  /** @type {Promise<unknown> | undefined} */
  let previous;
  /** @param {() => Promise<unknown>} step */
  const inTurn = (step) => (previous = previous ? previous.then(step, step) : step());
  async function next() {
    let step;
    try {
      return (step = reader.stream ? await reader.read() : { value: undefined, done: true });
    } finally {
      if (step?.done !== false) reader.release();
    }
  }
  /** @param {unknown} value */
  async function leave(value) {
    const cancelled = preventCancel || reader.stream?.cancel(value);
    reader.release();
    await cancelled;
    return { value, done: true };
  }
  return {
    __proto__: asyncIteratorPrototype,
    [Symbol.toStringTag]: "ReadableStream AsyncIterator",
    next: () => inTurn(next),
    return: (/** @type {unknown} */ value) => inTurn(() => leave(value)),
  };
}

/** What `Request`, `Response` and `Blob` do with streams. */
const bodyStreams = {
  /** @param {Uint8Array} bytes @param {unknown} signal Spoils the stream when it is aborted. */
  ofBytes(bytes, signal) {
    const pull = (/** @type {Readable} */ stream) => {
      if (bytes.length) stream.enqueue(bytes);
      stream.close();
    };
    const stream = Object.assign(new Readable({ pull }, { highWaterMark: 0, size: () => 1 }), { isBytes: true });
    if (streamNatives.isSignal(signal)) streamNatives.onAbort(signal, (reason) => stream.fail(reason));
    return stream.expose();
  },
  isDisturbed: (/** @type {unknown} */ stream) => readables.of(stream).isDisturbed,
  isLocked: (/** @type {unknown} */ stream) => !!readables.of(stream).reader,
  tee: (/** @type {unknown} */ stream) => tee(readables.of(stream)),
  /** Locks the stream for good, and gives another with its chunks. @param {unknown} object */
  takeOver(object) {
    const stream = readables.of(object);
    const [kept, dropped] = tee(stream);
    stream.isDisturbed = true;
    readables.of(dropped).cancel(undefined).catch(ignore);
    return kept;
  },
  /** @param {unknown} stream */
  async readAll(stream) {
    const reader = new Reading(readables.of(stream));
    const chunks = [];
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      if (!(step.value instanceof Uint8Array)) throw new TypeError("Received non-Uint8Array chunk");
      chunks.push(step.value.slice());
    }
    return chunks;
  },
};
