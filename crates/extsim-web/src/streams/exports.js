// Gives the classes the shape of WebIDL interfaces.
/* oxlint-disable no-unused-vars */

const streamClasses = {
  ...transformClasses,
  ByteLengthQueuingStrategy: strategyClass("ByteLengthQueuingStrategy", (chunk) => chunk.byteLength),
  CountQueuingStrategy: strategyClass("CountQueuingStrategy", () => 1),
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
};

for (const [name, kind] of Object.entries(streamClasses)) {
  Object.defineProperty(kind, "name", { value: name });
  Object.defineProperty(kind.prototype, Symbol.toStringTag, { value: name, configurable: true });
  for (const member of Object.getOwnPropertyNames(kind.prototype)) {
    Object.defineProperty(kind.prototype, member, { enumerable: member !== "constructor" });
  }
}
