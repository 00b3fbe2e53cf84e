// CPU time and memory of this process with all that it has started. It reads Linux's /proc.

import fs from "node:fs";

const MILLISECONDS_A_TICK = 10;

/** @type {(pid: string) => string[]} The fields of a process's status line, from its state on. */
const statusOf = (pid) => fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");

/** With that of the processes that have ended, in milliseconds. */
export function cpuTime() {
  const { user, system } = process.cpuUsage();
  const [childUser, childSystem] = statusOf("self").slice(13, 15).map(Number);
  return (user + system) / 1000 + (childUser + childSystem) * MILLISECONDS_A_TICK;
}

/** @type {(pid: number | string) => number} What a process's descendants hold now, with shared pages counted once. */
export function descendantBytes(pid = process.pid) {
  try {
    const children = fs.readdirSync(`/proc/${pid}/task`).flatMap((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? []);
    const own = (child) => 1024 * Number(/^Pss:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${child}/smaps_rollup`, "utf8"))?.[1] ?? 0);
    return children.reduce((sum, child) => sum + own(child) + descendantBytes(child), 0);
  } catch (error) {
    // A process may end while it is being read.
    if (["ENOENT", "ESRCH"].includes(error.code)) return 0;
    throw error;
  }
}

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(value: number) => string} With three significant digits. */
export const rounded = (value) => Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 3 });

/** @type {(...cells: string[]) => void} */
export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @type {(...cells: string[]) => void} */
export function printHeading(...cells) {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}
