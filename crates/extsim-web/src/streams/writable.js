// WritableStream, its controller and its writer.
/* oxlint-disable no-unused-vars */

/** @typedef {{ start?(sink: Writable): unknown, write?(chunk: unknown): unknown, close?(): unknown, abort?(reason: unknown): unknown }} Sink */

class Writable {
  /** @type {"writable" | "erroring" | "errored" | "closed"} */
  state = "writable";
  /** @type {unknown} */
  error;
  /** @type {Writing | undefined} */
  writer;
  queue = new ChunkQueue();
  /** One for each chunk in the queue. @type {Deferred[]} */
  writes = [];
  /** @type {Deferred | undefined} */
  closing;
  /** @type {Deferred & { reachesSink: boolean } | undefined} */
  aborting;
  aborter = new streamNatives.AbortController();
  /** Whether a call of the sink, such as `start`, has yet to settle. */
  isBusy = true;
  isFull = false;

  /** @param {Sink} sink @param {Strategy} strategy */
  constructor(sink, strategy) {
    this.sink = sink;
    this.strategy = strategy;
    this.updatePressure();
    this.afterSink(NativePromise.resolve(sink.start?.(this)), ignore, ignore);
  }

  get isOpen() {
    return this.state === "writable" && !this.closing;
  }

  get desiredSize() {
    if (this.state === "writable") return this.strategy.highWaterMark - this.queue.total;
    return this.state === "closed" ? 0 : null;
  }

  /** @param {Promise<unknown>} call @param {() => void} succeeded @param {(error: unknown) => void} failed */
  afterSink(call, succeeded, failed) {
    const rejected = (/** @type {unknown} */ error) => {
      failed(error);
      this.fail(error);
      this.isBusy = false;
      this.advance();
    };
    call.then(() => {
      this.isBusy = false;
      succeeded();
      this.advance();
    }, rejected);
  }

  advance() {
    if (this.isBusy) return;
    if (this.state === "erroring") return this.finishFailing();
    if (this.state !== "writable") return;
    const [write, closing] = [this.writes.shift(), this.closing];
    this.isBusy = !!(write ?? closing);
    if (write) {
      const written = () => {
        write.resolve();
        this.queue.shift();
        this.updatePressure();
      };
      this.afterSink(
        attempt(() => this.sink.write?.(this.queue.items[0].chunk)),
        written,
        write.reject,
      );
    } else if (closing) {
      const closed = () => {
        this.state = "closed";
        for (const waiting of [closing, this.aborting, this.writer?.closed]) waiting?.resolve();
      };
      const failed = (/** @type {unknown} */ error) => {
        for (const waiting of [closing, this.aborting]) waiting?.reject(error);
        this.aborting = undefined;
      };
      this.afterSink(
        attempt(() => this.sink.close?.()),
        closed,
        failed,
      );
    }
  }

  updatePressure() {
    const isFull = Number(this.desiredSize) <= 0;
    if (!this.isOpen || isFull === this.isFull) return;
    this.isFull = isFull;
    if (isFull && this.writer) this.writer.ready = quietDeferred();
    else this.writer?.ready.resolve();
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== "writable") return;
    [this.state, this.error] = ["erroring", error];
    this.writer?.spoil("ready", error);
    this.advance();
  }

  finishFailing() {
    const { aborting, error } = this;
    [this.state, this.queue] = ["errored", new ChunkQueue()];
    for (const write of this.writes.splice(0)) write.reject(error);
    const finish = () => {
      this.closing?.reject(error);
      this.writer?.closed.reject(error);
    };
    if (aborting?.reachesSink) {
      attempt(() => this.sink.abort?.(error))
        .then(() => aborting.resolve(), aborting.reject)
        .then(finish);
    } else {
      aborting?.reject(error);
      finish();
    }
  }

  /** @param {unknown} chunk */
  write(chunk) {
    if (this.state.startsWith("error")) return NativePromise.reject(this.error);
    if (!this.isOpen)
      return NativePromise.reject(
        new TypeError(`Cannot write to a ${this.state === "closed" ? "CLOSED" : "closing"} writable stream`),
      );
    const write = deferred();
    this.writes.push(write);
    try {
      this.queue.push(chunk, this.strategy.size(chunk));
    } catch (error) {
      this.fail(error);
    }
    this.updatePressure();
    this.advance();
    return write.promise;
  }

  close() {
    if (this.closing || this.state === "errored") {
      return NativePromise.reject(new TypeError(`Cannot close a ${this.state.toUpperCase()} writable stream`));
    }
    this.closing = deferred();
    this.writer?.ready.resolve();
    this.advance();
    return this.closing.promise;
  }

  /** @param {unknown} reason */
  abort(reason) {
    const isOver = () => this.state === "closed" || this.state === "errored";
    if (!isOver()) this.aborter.abort(reason);
    if (isOver()) return NativePromise.resolve();
    const aborting = (this.aborting ??= { ...deferred(), reachesSink: this.state === "writable" });
    this.fail(reason);
    return aborting.promise;
  }

  /** The object that scripts see. */
  expose() {
    const stream = writables.create(WritableStream, this);
    streamNatives.brand(stream, "WritableStream");
    return stream;
  }
}

/** A lock on a writable stream. */
class Writing {
  ready = quietDeferred();
  closed = quietDeferred();

  /** @param {Writable} stream */
  constructor(stream) {
    if (stream.writer)
      throw cannotExecute("getWriter", "WritableStream", "Cannot create writer when WritableStream is locked");
    /** @type {Writable | undefined} */
    this.stream = stream;
    stream.writer = this;
    if (stream.state.startsWith("error")) this.ready.reject(stream.error);
    else if (!(stream.isOpen && stream.isFull)) this.ready.resolve();
    if (stream.state === "closed") this.closed.resolve();
    if (stream.state === "errored") this.closed.reject(stream.error);
  }

  /** Rejects a promise, whether or not it has settled. @param {"ready" | "closed"} name @param {unknown} error */
  spoil(name, error) {
    this[name].reject(error);
    this[name] = quietDeferred();
    this[name].reject(error);
  }

  /** @param {string} verb */
  owned(verb) {
    if (this.stream) return this.stream;
    throw new TypeError(`This writable stream writer has been released and cannot be ${verb}`);
  }

  release() {
    if (!this.stream) return;
    this.stream = this.stream.writer = undefined;
    const error = new TypeError(
      "This writable stream writer has been released and cannot be used to monitor the stream's state",
    );
    this.spoil("ready", error);
    this.spoil("closed", error);
  }
}

/** @type {Hidden<Writable>} */
const writables = new Hidden();
/** @type {Hidden<Writable>} */
const sinkControllers = new Hidden();
/** @type {Hidden<Writing>} */
const writings = new Hidden();

class WritableStream {
  /** @param {any} sink @param {unknown} strategy */
  constructor(sink = undefined, strategy = undefined) {
    const [abort, close, start, write] = ["abort", "close", "start", "write"].map((name) =>
      hookOf(sink, name, "WritableStream"),
    );
    if (sink?.type !== undefined)
      throw new RangeError("Failed to construct 'WritableStream': Invalid type is specified");
    /** @type {unknown} */
    let controller;
    /** @type {Sink} */
    const hooks = {
      start(stream) {
        controller = sinkControllers.create(WritableStreamDefaultController, stream);
        return start?.(controller);
      },
      write: (chunk) => write?.(chunk, controller),
      close,
      abort,
    };
    writables.states.set(this, new Writable(hooks, strategyOf(strategy, 1, "WritableStream")));
    streamNatives.brand(this, "WritableStream");
  }

  get locked() {
    return !!writables.of(this).writer;
  }

  /** @param {unknown} reason */
  abort(reason = undefined) {
    return attempt(() => withoutWriter(this, "abort").abort(reason));
  }

  close() {
    return attempt(() => withoutWriter(this, "close").close());
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}

/** @param {unknown} object @param {string} method */
function withoutWriter(object, method) {
  const stream = writables.of(object);
  if (stream.writer) throw cannotExecute(method, "WritableStream", `Cannot ${method} a locked stream`);
  return stream;
}

class WritableStreamDefaultWriter {
  /** @param {unknown} stream */
  constructor(stream) {
    writings.states.set(this, new Writing(writables.of(stream)));
  }

  get closed() {
    return writings.of(this).closed.promise;
  }

  get desiredSize() {
    return writings.of(this).owned("used to get the desiredSize").desiredSize;
  }

  get ready() {
    return writings.of(this).ready.promise;
  }

  /** @param {unknown} reason */
  abort(reason = undefined) {
    return attempt(() => writings.of(this).owned("aborted").abort(reason));
  }

  close() {
    return attempt(() => writings.of(this).owned("closed").close());
  }

  releaseLock() {
    writings.of(this).release();
  }

  /** @param {unknown} chunk */
  write(chunk = undefined) {
    return attempt(() => writings.of(this).owned("written to").write(chunk));
  }
}

class WritableStreamDefaultController {
  constructor() {
    throw new TypeError("Failed to construct 'WritableStreamDefaultController': Illegal constructor");
  }

  get signal() {
    return sinkControllers.of(this).aborter.signal;
  }

  /** @param {unknown} error */
  error(error = undefined) {
    sinkControllers.of(this).fail(error);
  }
}
