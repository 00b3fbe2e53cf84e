// All targets of a request share one signal, and Node warns when that has over ten listeners. So each gets one.

const watched = new WeakMap<AbortSignal, { callbacks: Set<() => void>; listener: () => void }>();

/** Calls `callback` when `signal` aborts. Returns a function that stops watching. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (!watched.has(signal)) {
    const callbacks = new Set<() => void>();
    watched.set(signal, { callbacks, listener: () => callbacks.forEach((each) => each()) });
  }
  const { callbacks, listener } = watched.get(signal)!;
  if (callbacks.add(callback).size === 1) signal.addEventListener("abort", listener);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) signal.removeEventListener("abort", listener);
  };
}
