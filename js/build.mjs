// Builds the npm package: the addon into js/addon, and the JavaScript and its types into js/dist.
//
//   --dev  an unoptimized addon, which is quick to build
//   --js   only the JavaScript

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const require = createRequire(import.meta.url);
const root = fileURLToPath(new URL("..", import.meta.url));
const { values: options } = parseArgs({ options: { dev: { type: "boolean" }, js: { type: "boolean" } } });

function fail(message) {
  console.error(`extsim: ${message}`);
  process.exit(1);
}

function buildAddon() {
  const args = ["build", "--package", "extsim-node", "--message-format", "json-render-diagnostics"];
  if (!options.dev) args.push("--release", "--locked");
  const stdio = ["ignore", "pipe", "inherit"];
  const cargo = spawnSync(process.env.CARGO ?? "cargo", args, { cwd: root, stdio, encoding: "utf8", maxBuffer: 1e9 });
  if (cargo.error) fail(`cannot start cargo (${cargo.error.code}). Install Rust from https://rustup.rs and try again.`);
  if (cargo.status !== 0) fail("cargo could not build the addon.");

  // Only cargo knows where its target folder is.
  const library = cargo.stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .find((message) => message.reason === "compiler-artifact" && message.target.name === "extsim_node")
    .filenames.find((file) => /\.(so|dylib|dll)$/.test(file));

  // Writing over a library would crash a process that has it loaded.
  const folder = join(root, "js", "addon");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  fs.copyFileSync(library, join(folder, `extsim.${process.platform}-${process.arch}.node`));
}

function compile() {
  const [src, dist] = [join(root, "js", "src"), join(root, "js", "dist")];
  fs.rmSync(dist, { recursive: true, force: true });
  const tsc = join(require.resolve("typescript/package.json"), "..", "bin", "tsc");
  const { status } = spawnSync(process.execPath, [tsc, "--project", "js"], { cwd: root, stdio: "inherit" });
  if (status !== 0) fail("tsc could not compile the JavaScript.");
  // tsc reads declaration files but does not copy them.
  for (const file of fs.readdirSync(src, { recursive: true })) {
    if (file.endsWith(".d.ts")) fs.cpSync(join(src, file), join(dist, file));
  }
}

/** An ES module only forwards to the CommonJS one, so `import` and `require` share one copy of all state. */
function writeModuleEntries() {
  for (const entry of Object.values(require("../package.json").exports)) {
    if (!entry.import) continue;
    const [module, script] = [join(root, entry.import), join(root, entry.default)];
    const from = JSON.stringify(`./${basename(script)}`);
    // `export *` would also forward `__esModule`.
    fs.writeFileSync(module, `export { ${Object.keys(require(script)).join(", ")} } from ${from};\n`);
    fs.writeFileSync(module.replace(/\.mjs$/, ".d.mts"), `export * from ${from};\n`);
  }
}

if (!options.js) buildAddon();
compile();
writeModuleEntries();
