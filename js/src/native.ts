import { join } from "node:path";

let addon: unknown;

/**
 * The native addon, loaded on first use, so that importing the package does nothing.
 * Each area declares the type of its own part and passes it as `Part`.
 */
export function native<Part>(): Part {
  addon ??= require(join(__dirname, "..", "addon", `extsim.${process.platform}-${process.arch}.node`));
  return addon as Part;
}
