probe("regexp-statics", () => {
  /(b)(x)?(c)/.test("abcd");
  return [RegExp.$1, RegExp.$2, RegExp.$3, RegExp.$9, RegExp.lastMatch, RegExp["$&"], RegExp.lastParen, RegExp.leftContext, RegExp.rightContext, RegExp.input, RegExp.$_];
});
probe("regexp-statics-follow-every-method", () =>
  [() => "a1".match(/(\d)/), () => "a2b3".replace(/(\d)/g, ""), () => "a4".search(/(\d)/), () => "a5b".split(/(\d)/), () => [..."6 7".matchAll(/(\d)/g)], () => /(z)/.exec("a"), () => "8 9".match(/(\d)/g)].map((run) => (run(), RegExp.$1)));
probe("regexp-statics-outlive-changes-to-the-result", () => ((/(a)/.exec("a")[1] = "b"), RegExp.$1));
probe("regexp-statics-in-a-replacer", () => "a1b2".replace(/(\d)/g, () => `<${RegExp.$1}>`));
probe("regexp-input-can-be-set", () => (/a/.test("ab"), (RegExp.input = 5), (RegExp.$1 = "x"), [RegExp.$_, RegExp.$1, RegExp.rightContext]));
probe("cyclic-join", () => {
  const list = [1, 2];
  list.push([3, list], list);
  return [list.join("-"), String(list), list.toLocaleString(), thrown(() => [Symbol()].join()).slice(0, 9), list.join()];
});
probe("columns-count-utf-16-units", () => {
  const plain = /* aaaa */ new Error().stack;
  const fancy = /* é😀字 */ new Error().stack;
  const column = (stack) => stack.split("\n")[1].match(/:(\d+)\)?$/)[1];
  return column(fancy) - column(plain);
});
