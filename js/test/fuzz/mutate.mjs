// Seeded damage to JSON.

/** How many cases each fuzz test tries, and the first seed. Raise them for a long search. */
export const [CASES, FIRST_SEED] = [Number(process.env.FUZZ_CASES ?? 0), Number(process.env.FUZZ_SEED ?? 1)];

export const seeds = (usual) => Array.from({ length: CASES || usual }, (_, index) => FIRST_SEED + index);

const ODD = [null, true, 0, -1, 1.5, 2 ** 31, 2 ** 64, 1e308, "", " ", "*", "..", "/", "\0", "\ud800", "é😀", "__MSG_", "1e999d", [], {}, [[]], [null]];
const PIECES = ["*", "/", ":", "//", ".", "..", "%", "%ff", "\\", "[", "(", "{1,", "|", "^", "$", "?", "#", "@", "é", "İ", "😀", "\n", "99999999999999999999"];

export function mutate(original, seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const below = (limit) => ((state ^= state << 13), (state ^= state >>> 17), (state ^= state << 5), (state >>> 0) % limit);
  const pick = (list) => list[below(list.length)];
  const root = structuredClone(original);
  const slotsOf = (holder) => Object.keys(holder).flatMap((key) => [[holder, key], ...(holder[key] && typeof holder[key] === "object" ? slotsOf(holder[key]) : [])]);
  for (let count = 1 + below(2); count > 0; count--) {
    const slots = slotsOf(root);
    const [[holder, key], [donor, donated]] = [pick(slots), pick(slots)];
    const way = below(6);
    if (typeof holder[key] === "string" && way < 3) {
      const at = below(holder[key].length + 1);
      holder[key] = holder[key].slice(0, at) + pick(PIECES) + holder[key].slice(at + below(3));
    } else if (way === 3) delete holder[key];
    else holder[key] = structuredClone(way === 4 ? donor[donated] : pick(ODD));
  }
  return root;
}
