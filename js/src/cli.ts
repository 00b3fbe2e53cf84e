import { native } from "./native.js";

interface CliAddon {
  runCli(args: string[]): number;
}

const BAD_INPUT = 2;

/**
 * Runs the `extsim` command in this process.
 *
 * Rust writes to the standard streams itself, and reading `process.stdout` first would make a pipe non-blocking.
 * A `SIGINT` listener would wait for the run to end, so there is none and Ctrl-C ends the process at once.
 */
export function main(): void {
  let addon: CliAddon;
  try {
    addon = native();
  } catch (error) {
    console.error(`error: ${(error as Error).message}`);
    process.exitCode = BAD_INPUT;
    return;
  }
  process.exitCode = addon.runCli(process.argv.slice(2));
}
