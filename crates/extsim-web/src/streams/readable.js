// ReadableStream, its controllers and its reader.
/* oxlint-disable no-unused-vars */

/** @typedef {{ chunk(value: unknown): void, close(): void, error(reason: unknown): void }} ReadRequest */
/** @typedef {{ start?(source: Readable): unknown, pull?(source: Readable): unknown, cancel?(reason: unknown): unknown }} Source */

class Readable {
  /** @type {"readable" | "closed" | "errored"} */
  state = "readable";
  /** @type {unknown} */
  error;
  /** @type {Reading | undefined} */
  reader;
  queue = new ChunkQueue();
  isDisturbed = false;
  isClosing = false;
  isStarted = false;
  isPulling = false;
  pullsAgain = false;
  isBytes = false;

  /** @param {Source} source @param {Strategy} strategy */
  constructor(source, strategy = { highWaterMark: 1, size: () => 1 }) {
    this.source = source;
    this.strategy = strategy;
    const started = () => {
      this.isStarted = true;
      this.pullIfWanted();
    };
    NativePromise.resolve(source.start?.(this)).then(started, (error) => this.fail(error));
  }

  get isOpen() {
    return this.state === "readable" && !this.isClosing;
  }

  get desiredSize() {
    if (this.state === "readable") return this.strategy.highWaterMark - this.queue.total;
    return this.state === "closed" ? 0 : null;
  }

  get wantsMore() {
    return this.isOpen && this.isStarted && (!!this.reader?.requests.length || Number(this.desiredSize) > 0);
  }

  pullIfWanted() {
    if (!this.wantsMore) return;
    this.pullsAgain = this.isPulling;
    if (this.isPulling) return;
    this.isPulling = true;
    const pulled = () => {
      this.isPulling = false;
      if (this.pullsAgain) this.pullIfWanted();
    };
    attempt(() => this.source.pull?.(this)).then(pulled, (error) => this.fail(error));
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.isOpen) return;
    const request = this.reader?.requests.shift();
    try {
      if (request) request.chunk(chunk);
      else this.queue.push(chunk, this.strategy.size(chunk));
    } catch (error) {
      this.fail(error);
      throw error;
    }
    this.pullIfWanted();
  }

  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (!this.queue.items.length) this.finish();
  }

  finish() {
    this.state = "closed";
    this.reader?.closed.resolve();
    for (const request of this.reader?.requests.splice(0) ?? []) request.close();
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== "readable") return;
    [this.state, this.error, this.queue] = ["errored", error, new ChunkQueue()];
    this.reader?.fail(error);
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === "closed") return NativePromise.resolve();
    if (this.state === "errored") return NativePromise.reject(this.error);
    this.finish();
    this.queue = new ChunkQueue();
    return attempt(() => this.source.cancel?.(reason)).then(ignore);
  }

  /** @param {ReadRequest} request */
  read(request) {
    this.isDisturbed = true;
    if (this.state === "closed") return request.close();
    if (this.state === "errored") return request.error(this.error);
    if (!this.queue.items.length) {
      this.reader?.requests.push(request);
      return this.pullIfWanted();
    }
    const chunk = this.queue.shift();
    if (this.isClosing && !this.queue.items.length) this.finish();
    else this.pullIfWanted();
    request.chunk(chunk);
  }

  /** The object that scripts see. @returns {ReadableStream} */
  expose() {
    const stream = readables.create(ReadableStream, this);
    streamNatives.brand(stream, "ReadableStream");
    return stream;
  }
}

/** A lock on a readable stream. */
class Reading {
  /** @type {ReadRequest[]} */
  requests = [];
  closed = quietDeferred();

  /** @param {Readable} stream @param {string} failure */
  constructor(stream, failure = "Failed to execute 'getReader' on 'ReadableStream'") {
    if (stream.reader) {
      const detail = "constructor can only accept readable streams that are not yet locked to a reader";
      throw new TypeError(`${failure}: ReadableStreamDefaultReader ${detail}`);
    }
    /** @type {Readable | undefined} */
    this.stream = stream;
    stream.reader = this;
    if (stream.state === "closed") this.closed.resolve();
    if (stream.state === "errored") this.closed.reject(stream.error);
  }

  /** @returns {Promise<IteratorResult<unknown, undefined>>} */
  read() {
    const { promise, resolve, reject } = deferred();
    const close = () => resolve({ value: undefined, done: true });
    this.owned("read", "read from").read({ chunk: (value) => resolve({ value, done: false }), close, error: reject });
    return promise;
  }

  /** @param {string} method @param {string} verb */
  owned(method, verb) {
    if (this.stream) return this.stream;
    const detail = `This readable stream reader has been released and cannot be used to ${verb} its previous owner stream`;
    throw cannotExecute(method, "ReadableStreamDefaultReader", detail);
  }

  /** @param {unknown} error */
  fail(error) {
    this.closed.reject(error);
    for (const request of this.requests.splice(0)) request.error(error);
  }

  release() {
    if (!this.stream) return;
    if (this.stream.state !== "readable") this.closed = quietDeferred();
    this.stream = this.stream.reader = undefined;
    this.fail(new TypeError("Releasing Default reader"));
  }
}

/** @type {Hidden<Readable>} */
const readables = new Hidden();
/** @type {Hidden<Readable>} */
const sourceControllers = new Hidden();
/** @type {Hidden<Reading>} */
const readings = new Hidden();

class ReadableStream {
  /** @param {any} source @param {unknown} strategy */
  constructor(source = undefined, strategy = undefined) {
    const [cancel, pull, start] = ["cancel", "pull", "start"].map((name) => hookOf(source, name, "ReadableStream"));
    const type = source?.type;
    const isBytes = `${type}` === "bytes";
    if (type !== undefined && !isBytes)
      throw new TypeError("Failed to construct 'ReadableStream': Invalid type is specified");
    if (isBytes && source.autoAllocateChunkSize !== undefined)
      streamNatives.unsupported("ReadableStream({autoAllocateChunkSize})");
    const queuing = strategyOf(strategy, isBytes ? 0 : 1, "ReadableStream");
    if (isBytes) queuing.size = (/** @type {any} */ chunk) => chunk.byteLength;
    /** @type {unknown} */
    let controller;
    const begin = (/** @type {Readable} */ stream) => {
      stream.isBytes = isBytes;
      controller = sourceControllers.create(
        isBytes ? ReadableByteStreamController : ReadableStreamDefaultController,
        stream,
      );
      return start?.(controller);
    };
    readables.states.set(this, new Readable({ start: begin, pull: () => pull?.(controller), cancel }, queuing));
    streamNatives.brand(this, "ReadableStream");
  }

  get locked() {
    return !!readables.of(this).reader;
  }

  /** @param {unknown} reason */
  cancel(reason = undefined) {
    return attempt(() => unlocked(this, "cancel", "Cannot cancel a locked stream").cancel(reason));
  }

  /** @param {any} options */
  getReader(options = undefined) {
    const [stream, mode] = [readables.of(this), options?.mode];
    if (mode === undefined) return readings.create(ReadableStreamDefaultReader, new Reading(stream));
    if (`${mode}` === "byob" && stream.isBytes) streamNatives.unsupported("ReadableStreamBYOBReader");
    throw cannotExecute("getReader", "ReadableStream", "Cannot use a BYOB reader with a non-byte stream");
  }

  /** @param {any} pair @param {unknown} options */
  pipeThrough(pair, options = undefined) {
    const { readable, writable } = pair ?? {};
    if (!readables.states.has(readable))
      throw cannotExecute("pipeThrough", "ReadableStream", "parameter 1 is not of type 'ReadableWritablePair'.");
    startPipe("pipeThrough", this, writable, options).catch(ignore);
    return readable;
  }

  /** @param {unknown} destination @param {unknown} options */
  pipeTo(destination, options = undefined) {
    return attempt(() => startPipe("pipeTo", this, destination, options));
  }

  tee() {
    return tee(readables.of(this));
  }

  /** @param {any} options */
  values(options = undefined) {
    return iterate(new Reading(readables.of(this)), !!options?.preventCancel);
  }
}
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});

/** @param {unknown} object @param {string} method @param {string} refusal */
function unlocked(object, method, refusal) {
  const stream = readables.of(object);
  if (stream.reader) throw cannotExecute(method, "ReadableStream", refusal);
  return stream;
}

class ReadableStreamDefaultReader {
  /** @param {any} stream */
  constructor(stream) {
    const [failure, state] = ["Failed to construct 'ReadableStreamDefaultReader'", readables.states.get(stream)];
    if (!state) throw new TypeError(`${failure}: parameter 1 is not of type 'ReadableStream'.`);
    readings.states.set(this, new Reading(state, failure));
  }

  get closed() {
    return readings.of(this).closed.promise;
  }

  /** @param {unknown} reason */
  cancel(reason = undefined) {
    return attempt(() => readings.of(this).owned("cancel", "cancel").cancel(reason));
  }

  read() {
    return attempt(() => readings.of(this).read());
  }

  releaseLock() {
    readings.of(this).release();
  }
}

/** @param {string} name @param {(chunk: any) => unknown} accept */
function controllerClass(name, accept) {
  /** @param {unknown} controller @param {string} method @param {string} action */
  function open(controller, method, action) {
    const stream = sourceControllers.of(controller);
    if (stream.isOpen) return stream;
    const kind = stream.state === "errored" ? "an errored readable stream" : "a closed readable stream";
    throw cannotExecute(method, name, `Cannot ${action} ${kind}`);
  }

  return class {
    constructor() {
      throw new TypeError(`Failed to construct '${name}': Illegal constructor`);
    }

    get desiredSize() {
      return sourceControllers.of(this).desiredSize;
    }

    close() {
      open(this, "close", "close").close();
    }

    /** @param {unknown} chunk */
    enqueue(chunk = undefined) {
      open(this, "enqueue", "enqueue a chunk into").enqueue(accept(chunk));
    }

    /** @param {unknown} error */
    error(error = undefined) {
      sourceControllers.of(this).fail(error);
    }
  };
}

const ReadableStreamDefaultController = controllerClass("ReadableStreamDefaultController", (chunk) => chunk);

// A byte stream takes the buffer of each chunk for itself.
const ReadableByteStreamController = controllerClass("ReadableByteStreamController", (chunk) => {
  if (!ArrayBuffer.isView(chunk) || !chunk.byteLength)
    throw cannotExecute("enqueue", "ReadableByteStreamController", "chunk is empty");
  const { buffer, byteOffset, byteLength } = chunk;
  return new Uint8Array(/** @type {ArrayBuffer} */ (buffer).transfer(), byteOffset, byteLength);
});
Object.defineProperty(ReadableByteStreamController.prototype, "byobRequest", { get: () => null, configurable: true });
