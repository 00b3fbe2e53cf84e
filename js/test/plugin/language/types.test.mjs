import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

const tsc = "../../../../node_modules/typescript/bin/tsc";
const args = [tsc, ..."--ignoreConfig --noEmit --strict --module node16 --target es2022 kinds.mts".split(" ")];

test("the kind decides the types of the input, the request and the data", (t) =>
  promisify(execFile)(process.execPath, args, { cwd: new URL(".", import.meta.url) }).catch((error) => {
    t.diagnostic(error.stdout);
    throw error;
  }));
