// `WebAssembly` where the embedder allows no code generation: every way to compile fails.
(() => {
  "use strict";
  class CompileError extends Error {
    name = "CompileError";
  }

  function refuse() {
    throw new CompileError("Wasm code generation disallowed by embedder");
  }

  const reject = async () => refuse();
  return { CompileError, Module: refuse, compile: reject, instantiate: reject };
})();
