import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** An addon that is not ours, or is very old, may lack these. */
interface Identity {
  version?(): string;
  bindingsDigest?(): string | null;
}

const ROOT = join(__dirname, "..", "..");
const PLATFORM = `${process.platform}-${process.arch}`;

let addon: unknown;

/**
 * The native addon, loaded on first use, so that importing the package does nothing.
 * Each area declares the type of its own part and passes it as `Part`.
 */
export function native<Part>(): Part {
  addon ??= load();
  return addon as Part;
}

function load(): Identity {
  const folder = join(ROOT, "js", "addon");
  const file = join(folder, `extsim.${PLATFORM}.node`);
  if (!existsSync(file)) {
    const others = builtPlatforms(folder).join(" and ");
    throw unusable(others ? `was built for ${others}, and this is ${PLATFORM}` : "is missing");
  }

  let loaded: Identity;
  try {
    loaded = require(file);
  } catch (error) {
    throw unusable(`cannot be loaded on this machine (${(error as Error).message})`);
  }

  const { version } = require("../../package.json");
  const built = loaded.version?.() ?? "unknown";
  if (built !== version) throw unusable(`is version ${built}, and the package is version ${version}`);
  if (loaded.bindingsDigest?.() !== require("./bindings-digest.json")) {
    throw unusable("is stale: it and the JavaScript were built from different sources");
  }
  return loaded;
}

function builtPlatforms(folder: string): string[] {
  const files = existsSync(folder) ? readdirSync(folder).sort() : [];
  return files.flatMap((name) => /^extsim\.(.+)\.node$/.exec(name)?.[1] ?? []);
}

function unusable(problem: string): Error {
  return new Error(
    `extsim's native addon ${problem}.\n` +
      `To build it, install Rust (https://rustup.rs) and a C compiler, then run "npm run build" in ${ROOT}`,
  );
}
