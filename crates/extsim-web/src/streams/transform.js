// TransformStream, and the classes that are one underneath.
/* oxlint-disable no-unused-vars */

/** @typedef {{ start?(pair: Transforming): unknown, transform(chunk: any, pair: Transforming): unknown, flush?(pair: Transforming): unknown, cancel?(reason: unknown): unknown }} Transformer */

class Transforming {
  /** Set while the readable side wants nothing. @type {Deferred | undefined} */
  pressure = deferred();
  /** @type {Promise<unknown> | undefined} */
  finishing;

  /** @param {Transformer} transformer @param {unknown} writing @param {unknown} reading */
  constructor(transformer, writing = undefined, reading = undefined) {
    const started = deferred();
    const start = () => started.promise;
    const cancel = (/** @type {unknown} */ reason) => transformer.cancel?.(reason);
    /** @type {Sink} */
    const sink = {
      start,
      write: async (chunk) => {
        if (this.pressure) await this.pressure.promise;
        if (this.input.state === "erroring") throw this.input.error;
        await this.guard(() => transformer.transform(chunk, this));
      },
      close: () =>
        this.finish(
          () => transformer.flush?.(this),
          this.output,
          () => this.output.close(),
        ),
      abort: (reason) =>
        this.finish(
          () => cancel(reason),
          this.output,
          () => this.output.fail(reason),
        ),
    };
    /** @type {Source} */
    const source = {
      start,
      pull: () => this.relieve(),
      cancel: (reason) =>
        this.finish(
          () => cancel(reason),
          this.input,
          () => this.failInput(reason),
        ),
    };
    /** @type {Writable} */
    this.input = new Writable(sink, strategyOf(writing, 1, "TransformStream"));
    /** @type {Readable} */
    this.output = new Readable(source, strategyOf(reading, 0, "TransformStream"));
    this.writable = this.input.expose();
    this.readable = this.output.expose();
    started.resolve(transformer.start?.(this));
  }

  /** @param {() => unknown} hook */
  guard(hook) {
    return attempt(hook).catch((error) => {
      this.fail(error);
      throw error;
    });
  }

  /** Only the first end counts. @param {() => unknown} hook @param {Readable | Writable} other @param {() => void} end */
  finish(hook, other, end) {
    return (this.finishing ??= this.guard(hook).then(() => {
      if (other.state === "errored") throw other.error;
      end();
    }));
  }

  relieve() {
    this.pressure?.resolve();
    this.pressure = undefined;
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.output.isOpen) {
      throw cannotExecute(
        "enqueue",
        "TransformStreamDefaultController",
        "Cannot enqueue a chunk into a readable stream that is closed or has been requested to be closed",
      );
    }
    try {
      this.output.enqueue(chunk);
    } catch (error) {
      this.failInput(error);
      throw error;
    }
    if (!this.output.wantsMore) this.pressure ??= deferred();
  }

  /** @param {string | Uint8Array} chunk */
  enqueueUnlessEmpty(chunk) {
    if (chunk.length) this.enqueue(chunk);
  }

  /** @param {unknown} error */
  fail(error) {
    this.output.fail(error);
    this.failInput(error);
  }

  /** @param {unknown} error */
  failInput(error) {
    this.input.fail(error);
    this.relieve();
  }
}

/** @type {Hidden<Transforming>} */
const transforms = new Hidden();
/** @type {Hidden<Transforming>} */
const transformControllers = new Hidden();

class TransformStream {
  /** @param {any} transformer @param {unknown} writing @param {unknown} reading */
  constructor(transformer = undefined, writing = undefined, reading = undefined) {
    const [cancel, flush, start, transform] = ["cancel", "flush", "start", "transform"].map((name) =>
      hookOf(transformer, name, "TransformStream"),
    );
    for (const name of ["readableType", "writableType"].filter((it) => transformer?.[it] !== undefined)) {
      throw new RangeError(`Failed to construct 'TransformStream': Invalid ${name} was specified`);
    }
    /** @type {unknown} */
    let controller;
    /** @type {Transformer} */
    const hooks = {
      start(pair) {
        controller = transformControllers.create(TransformStreamDefaultController, pair);
        return start?.(controller);
      },
      transform: (chunk, pair) => (transform ? transform(chunk, controller) : pair.enqueue(chunk)),
      flush: () => flush?.(controller),
      cancel,
    };
    transforms.states.set(this, new Transforming(hooks, writing, reading));
    streamNatives.brand(this, "TransformStream");
  }
}

class TransformStreamDefaultController {
  constructor() {
    throw new TypeError("Failed to construct 'TransformStreamDefaultController': Illegal constructor");
  }

  get desiredSize() {
    return transformControllers.of(this).output.desiredSize;
  }

  /** @param {unknown} chunk */
  enqueue(chunk = undefined) {
    transformControllers.of(this).enqueue(chunk);
  }

  /** @param {unknown} reason */
  error(reason = undefined) {
    transformControllers.of(this).fail(reason);
  }

  terminate() {
    const pair = transformControllers.of(this);
    pair.output.close();
    pair.failInput(new TypeError("The transform stream has been terminated"));
  }
}

/** @param {object} stream @param {(chunk: any) => string | Uint8Array} convert @param {() => string | Uint8Array} rest */
function becomeConverter(stream, convert, rest) {
  /** @type {Transformer} */
  const hooks = {
    transform: (chunk, pair) => pair.enqueueUnlessEmpty(convert(chunk)),
    flush: (pair) => pair.enqueueUnlessEmpty(rest()),
  };
  transforms.states.set(stream, new Transforming(hooks));
}

/** @param {unknown} chunk */
function bufferSource(chunk) {
  if (ArrayBuffer.isView(chunk) || chunk instanceof ArrayBuffer) return chunk;
  throw new TypeError("The provided value is not of type '(ArrayBuffer or ArrayBufferView)'.");
}

class TextEncoderStream {
  constructor() {
    const encoder = new streamNatives.TextEncoder();
    // The first half of a surrogate pair waits for the next chunk.
    let half = "";
    const convert = (/** @type {unknown} */ chunk) => {
      const text = `${half}${chunk}`;
      half = text.length && (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : "";
      return encoder.encode(text.slice(0, text.length - half.length));
    };
    becomeConverter(this, convert, () => encoder.encode(half));
  }

  get encoding() {
    return "utf-8";
  }
}

class TextDecoderStream {
  #decoder;

  /** @param {unknown} label @param {unknown} options */
  constructor(label = undefined, options = undefined) {
    const decoder = (this.#decoder = new streamNatives.TextDecoder(label, options));
    becomeConverter(
      this,
      (chunk) => decoder.decode(bufferSource(chunk), { stream: true }),
      () => decoder.decode(),
    );
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }
}

/** @param {boolean} compresses */
const codecClass = (compresses) =>
  class {
    /** @param {unknown} format */
    constructor(format) {
      const codec = streamNatives.codec(`${format}`, compresses);
      becomeConverter(this, (chunk) => codec(bufferSource(chunk)), codec);
    }
  };

const transformClasses = {
  CompressionStream: codecClass(true),
  DecompressionStream: codecClass(false),
  TextDecoderStream,
  TextEncoderStream,
  TransformStream,
};
for (const { prototype } of Object.values(transformClasses)) {
  for (const side of /** @type {const} */ (["readable", "writable"])) {
    Object.defineProperty(prototype, side, {
      get() {
        return transforms.of(this)[side];
      },
      configurable: true,
    });
  }
}
