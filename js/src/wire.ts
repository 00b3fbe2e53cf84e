// Arguments, results and errors cross to the addon as JSON text, so that every object a test sees is built here, in
// the test's own realm. The other end is crates/extsim-node/src/wire.rs.

/** An error as the addon describes it. */
export interface Failure {
  name: string;
  message: string;
}

// JSON.stringify escapes a surrogate only when it is alone. An escaped backslash is matched so that it is skipped.
const LONE_SURROGATE = /(\\\\)|\\ud[89a-f][0-9a-f]{2}/g;

/**
 * JSON text that Rust can decode: a lone surrogate becomes U+FFFD. To keep a value exact, pass its `JSON.stringify`
 * text as a string.
 */
export function encode(value: unknown): string {
  return (JSON.stringify(value) ?? "null").replace(LONE_SURROGATE, (_, backslash?: string) => backslash ?? "\ufffd");
}

/** The value in a reply from the addon. Throws if the reply is an error. */
export function unwrap<T = void>(reply: string): T {
  const outcome: { value: T } | { error: Failure } = JSON.parse(reply);
  if ("error" in outcome) throw toError(outcome.error);
  return outcome.value;
}

export function toError({ name, message }: Failure): Error {
  const error = new (name === "TypeError" ? TypeError : name === "RangeError" ? RangeError : Error)(message);
  if (error.name !== name) error.name = name;
  return error;
}
