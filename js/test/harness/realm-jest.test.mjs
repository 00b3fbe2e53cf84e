import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { node, outputOf, repository } from "../package/project.mjs";

test("H3 under Jest with jsdom and fake timers, what the harness returns belongs to the test's realm", () => {
  const config = { rootDir: join(repository, "js/test/harness/realm-jest"), testEnvironment: "jsdom", transform: {} };
  const jest = createRequire(import.meta.url).resolve("jest/bin/jest");
  outputOf(node([jest, "--no-cache", "--no-watchman", "--config", JSON.stringify(config)], { cwd: repository }));
});
