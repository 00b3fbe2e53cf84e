// Streams, and bodies as streams.

probe("source-is-pulled-up-to-its-mark", async () => {
  const sizes = [];
  new ReadableStream(
    { pull: (controller) => controller.enqueue(sizes.push(controller.desiredSize)) },
    new CountQueuingStrategy({ highWaterMark: 3 }),
  );
  await sleep(0);
  return sizes;
});

probe("locked-stream-refuses", async () => {
  const stream = new ReadableStream();
  const reader = stream.getReader();
  const pending = outcome(() => reader.read());
  const refusals = await outcomes(
    () => stream.getReader(),
    () => stream.cancel(),
    () => stream.tee(),
  );
  reader.releaseLock();
  return [refusals, await pending, await outcome(() => reader.closed), stream.locked];
});

probe("tee-cancels-with-both-reasons", async () => {
  let reasons;
  const [left, right] = new ReadableStream({ cancel: (given) => void (reasons = given) }).tee();
  await Promise.all([right.cancel("b"), left.cancel("a")]);
  return [reasons, await Promise.all(streamOf(1, 2).tee().map(chunksOf))];
});

probe("leaving-a-loop-cancels", async () => {
  const log = [];
  const stream = new ReadableStream({
    pull: (controller) => controller.enqueue(1),
    cancel: () => void log.push("cancel"),
  });
  for await (const chunk of stream) if (log.push(chunk)) break;
  return [log, stream.locked];
});

probe("stream-has-no-from", () => typeof ReadableStream.from);

probe("writes-take-turns", async () => {
  const log = [];
  const writer = new WritableStream({
    write: (chunk) => (log.push(chunk), sleep(5).then(() => log.push("done"))),
    close: () => log.push("close"),
  }).getWriter();
  const sizes = ["a", "b"].map((chunk) => (writer.write(chunk), writer.desiredSize));
  await writer.close();
  return [sizes, log, await outcome(() => writer.write("c"))];
});

probe("abort-waits-for-the-write-under-way", async () => {
  const log = [];
  const sink = {
    write: (_, { signal }) => sleep(40).then(() => log.push(signal.reason)),
    abort: (why) => log.push(`abort ${why}`),
  };
  const writer = new WritableStream(sink).getWriter();
  const writes = [1, 2].map((chunk) => outcome(() => writer.write(chunk)));
  await sleep(0);
  await writer.abort("why");
  return [log, await Promise.all(writes), await outcome(() => writer.closed)];
});

probe("pipe-carries-errors-both-ways", async () => {
  const log = [];
  const failing = new ReadableStream({ pull: (controller) => controller.error("source") });
  const endless = new ReadableStream({
    pull: (controller) => controller.enqueue(1),
    cancel: (why) => void log.push(why),
  });
  const results = await outcomes(
    () => failing.pipeTo(new WritableStream({ abort: (why) => void log.push(why) })),
    () => endless.pipeTo(new WritableStream({ write: () => Promise.reject("sink") })),
  );
  return [results, log, endless.locked];
});

probe("pipe-obeys-its-options", async () => {
  const [chunks, signal] = [[], AbortSignal.timeout(5)];
  const sink = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  await streamOf(1, 2).pipeTo(sink, { preventClose: true });
  await streamOf(3).pipeTo(sink);
  return [chunks, await outcome(() => new ReadableStream().pipeTo(new WritableStream(), { signal }))];
});

probe("transform-fails-or-terminates", () =>
  outcomes(
    () => chunksOf(streamOf(1).pipeThrough(new TransformStream({ transform: () => null.x }))),
    () =>
      chunksOf(
        streamOf(1, 2).pipeThrough(
          new TransformStream({ transform: (chunk, it) => (it.enqueue(chunk), it.terminate()) }),
        ),
      ),
  ),
);

probe("text-streams-join-split-characters", async () => [
  (await chunksOf(streamOf("\ud83d", "\ude00", "\ud83d").pipeThrough(new TextEncoderStream()))).map(hex),
  await chunksOf(streamOf(Uint8Array.of(0xc3), Uint8Array.of(0xa9)).pipeThrough(new TextDecoderStream())),
]);

const through = (bytes, transform) => new Response(new Blob([bytes]).stream().pipeThrough(transform)).bytes();

probe("compression-round-trips", () =>
  Array.fromAsync(["gzip", "deflate", "deflate-raw"], async (format) => {
    const packed = await through("ab".repeat(100000), new CompressionStream(format));
    const unpack = (bytes) => async () => (await through(bytes, new DecompressionStream(format))).length;
    return [
      packed.length < 1000,
      await outcomes(unpack(packed), unpack(packed.slice(0, -3)), unpack(Uint8Array.of(...packed, 1))),
    ];
  }),
);

probe("body-and-its-stream-are-used-together", async () => {
  const [first, second] = [new Response("a"), new Response("b")];
  const reader = first.body.getReader();
  const before = [first.body === first.body, first.bodyUsed, await outcome(() => first.text())];
  await reader.read();
  await second.text();
  return [before, first.bodyUsed, second.body.locked, second.bodyUsed, new Response().body];
});

probe("stream-body-is-cloned", async () => {
  const response = new Response(streamOf(utf8("a"), utf8("b")));
  return [
    await response.clone().text(),
    await response.text(),
    await outcome(() => new Response(streamOf("text")).text()),
  ];
});

probe("request-with-a-stream-needs-duplex", () => {
  const make = (duplex) => new Request("http://a.test/", { method: "POST", body: streamOf(utf8("a")), duplex });
  return outcomes(
    () => make(),
    () => new Request(make("half")).text(),
    () => structuredClone(streamOf()),
  );
});
