// The locale-sensitive methods, for en-US in UTC.

probe("numbers", () =>
  [0, -0, 1234.5, -1234567.0005, 0.0004, -0.0004, 999.9995, 1.0005, 0.0625, 1e21, NaN, -Infinity, 12345678901234567890n].map((n) => n.toLocaleString()));
probe("dates", () => ["2024-03-05T00:07:09Z", "2024-12-25T12:00:00Z", NaN].map((text) => {
  const date = new Date(text);
  return [date.toLocaleString(), date.toLocaleDateString("en-US"), date.toLocaleTimeString()].map(escape);
}));
probe("arrays", () => [[1234, null, [5678]].toLocaleString(), new Uint16Array([1234]).toLocaleString()]);
probe("order-of-ascii", () =>
  Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).sort((a, b) => a.localeCompare(b)).join(""));
probe("order-of-words", () => ["b", "Ab", "ab", "aB", "a b", "a", "a10", "a2", "", "B", "a_"].sort((a, b) => a.localeCompare(b)));
