// Builds the npm package: the addon into js/addon, and the JavaScript and its types into js/dist.
//
//   --dev  an unoptimized addon, which is quick to build
//   --js   only the JavaScript
//
// With EXTSIM_SKIP_BUILD set it does nothing. Before version 11, `npm pack` runs it in spite of `--ignore-scripts`.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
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

/** The addon and the JavaScript both record this, so the loader can tell whether they belong together. */
function digestBindings() {
  const folder = join(root, "crates", "extsim-node", "src");
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".rs"));
  const texts = files.map((file) => fs.readFileSync(join(folder, file), "utf8"));
  // Sorted by content, because paths sort differently on Windows.
  return createHash("sha256").update(texts.sort().join("")).digest("hex");
}

function buildAddon(digest) {
  const args = ["build", "--package", "extsim-node", "--message-format", "json-render-diagnostics"];
  if (!options.dev) args.push("--release", "--locked");
  const cargo = spawnSync(process.env.CARGO ?? "cargo", args, {
    cwd: root,
    encoding: "utf8",
    env: { ...process.env, EXTSIM_BINDINGS_DIGEST: digest },
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (cargo.error) fail(`cannot start cargo (${cargo.error.code}). Install Rust from https://rustup.rs and try again.`);
  if (cargo.status !== 0) fail("cargo could not build the addon.");

  // Only cargo knows where its target folder is.
  const library = cargo.stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .find((message) => message.reason === "compiler-artifact" && message.target.name === "extsim_node")
    .filenames.find((file) => /\.(so|dylib|dll)$/.test(file));

  const addon = join(root, "js", "addon", `extsim.${process.platform}-${process.arch}.node`);
  // Writing over a library would crash a process that has it loaded.
  fs.rmSync(addon, { force: true });
  fs.cpSync(library, addon);
}

function compile(digest) {
  const [src, dist] = [join(root, "js", "src"), join(root, "js", "dist")];
  fs.rmSync(dist, { recursive: true, force: true });
  const tsc = join(require.resolve("typescript/package.json"), "..", "bin", "tsc");
  const { status } = spawnSync(process.execPath, [tsc, "--project", "js"], { cwd: root, stdio: "inherit" });
  if (status !== 0) fail("tsc could not compile the JavaScript.");
  // tsc reads declaration files but does not copy them.
  for (const file of fs.readdirSync(src, { recursive: true })) {
    if (file.endsWith(".d.ts")) fs.cpSync(join(src, file), join(dist, file));
  }
  fs.writeFileSync(join(dist, "bindings-digest.json"), JSON.stringify(digest));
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

if (!process.env.EXTSIM_SKIP_BUILD) {
  const digest = digestBindings();
  if (!options.js) buildAddon(digest);
  // An installed package has its JavaScript already, and no compiler for it.
  if (fs.existsSync(join(root, "js", "tsconfig.json"))) {
    compile(digest);
    writeModuleEntries();
  }
}
