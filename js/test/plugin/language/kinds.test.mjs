import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "extsim/plugin";
import { accepts, at, budget, change, DOCUMENT, edit, INPUTS, invalid, refuses, request, serve } from "./support.mjs";
import { span, TEXT, times, unchecked } from "./support.mjs";

const word = span(0, 4, 0, 7);
const far = span(9, 0, 9, 1);
const symbol = (range, fields) => ({ name: "one", kind: "variable", range, selectionRange: range, ...fields });
const replace = (range, text = "two") => ({ range, text });

test("P32 LANGUAGE_FEATURES lists the kinds in order, and no other is taken", async () => {
  assert.deepEqual(sdk.LANGUAGE_FEATURES, Object.keys(INPUTS));
  const { host, context } = await serve("hover", null);
  for (const kind of ["diagnostics", "completion-resolve", undefined]) {
    await assert.rejects(host.requestLanguage(kind), invalid(/^kind/));
    assert.throws(() => context.registerLanguageProvider(kind, {}, {}), invalid(/^kind/));
  }
});

for (const [kind, input] of Object.entries(INPUTS)) {
  test(`P32 ${kind} requires its own input fields and takes no others`, async () => {
    const { ask } = await serve(kind, null);
    assert.equal(sdk.parseLanguageRequest(request(kind)).kind, kind);
    for (const key of Object.keys(input))
      await assert.rejects(ask({ [key]: undefined }), invalid(new RegExp(`input.${key}`)));
    for (const key of ["snapshot", "requestId", "diagnosticContext", "newName" in input ? "path" : "newName"]) {
      await assert.rejects(ask({ [key]: "a" }), invalid(/input has an unknown field/));
    }
  });
}

test("P32 input may be left out, and a result must be of the kind that was asked", async () => {
  const { host } = await serve("folding-ranges", []);
  assert.deepEqual((await host.requestLanguage("folding-ranges")).data, []);
  const provide = (asked) => ({ ...unchecked(asked, []), kind: "references" });
  await assert.rejects((await serve("definition", null, { provide })).ask(), invalid(/result\.kind/));
});

test("completion gives up to 500 items whose edits lie in the text and do not collide", async () => {
  const item = { label: "one", insertText: "one" };
  const full = { ...item, detail: "d", documentation: "d", range: word, insertTextFormat: "literal" };
  await accepts("completion", [
    { ...full, additionalTextEdits: [replace(span(0, 0, 0, 4))] },
    ...times(499, () => item),
  ]);
  await refuses(
    "completion",
    times(501, () => item),
    invalid(/at most 500/),
  );
  await refuses("completion", null, invalid(/array/));
  for (const [fields, message] of [
    [{ insertText: undefined }, /insertText is required/],
    [{ insertTextFormat: "html" }, /insertTextFormat/],
    [{ documentation: "a".repeat(16385) }, /documentation/],
    [{ range: far }, /range\.start/],
    [{ range: span(1, 0, 1, 2) }, /surrogate pair/],
    [{ additionalTextEdits: [replace(word)] }, /insertion at 0:5-0:5/],
    [{ additionalTextEdits: times(33, () => replace(word)) }, /at most 32/],
  ]) {
    await refuses("completion", [item, { ...item, ...fields }], invalid(message));
  }
  assert.deepEqual(sdk.parseCompletionItem({ ...full, range: far }), { ...full, range: far });
  assert.throws(() => sdk.parseCompletionItem({ ...full, additionalTextEdits: [replace(word)] }), invalid());
});

test("hover gives null, or a text with a range in the document", async () => {
  for (const data of [null, { text: "a number" }, { text: "a number", range: word }]) await accepts("hover", data);
  await refuses("hover", { text: "a", range: far }, invalid(/data\.range/));
  await refuses("hover", { contents: "a" }, invalid(/"contents"/));
  await refuses("hover", undefined, invalid(/data is required/));
});

for (const kind of ["definition", "references"]) {
  test(`${kind} gives up to 500 locations, which are not checked against the text`, async () => {
    const location = { path: "src/b.txt", range: far };
    await accepts(
      kind,
      times(500, () => location),
    );
    await refuses(
      kind,
      times(501, () => location),
      invalid(/at most 500/),
    );
    await refuses(kind, [{ ...location, path: "../b.txt" }], invalid(/data\[0\]\.path/));
  });
}

test("only references takes includeDeclaration", async () => {
  const { ask, requests } = await serve("references", []);
  await ask({ includeDeclaration: false });
  assert.equal(requests[0].includeDeclaration, false);
  await assert.rejects(ask({ includeDeclaration: 1 }), invalid(/boolean/));
  assert.throws(() => sdk.parseLanguageRequest(request("definition", { includeDeclaration: true })), invalid());
});

test("document-symbols gives a flat list, each selection inside its range", async () => {
  const kinds = "module namespace class interface function method variable constant property type".split(" ");
  await accepts(
    "document-symbols",
    kinds.map((kind) => symbol(span(0, 0, 2, 3), { kind, selectionRange: word, detail: "d" })),
  );
  await refuses("document-symbols", [symbol(word, { selectionRange: span(0, 3, 0, 5) })], invalid(/selectionRange/));
  await refuses("document-symbols", [symbol(word, { kind: "enum" })], invalid(/kind/));
  await refuses("document-symbols", [symbol(word, { children: [] })], invalid(/"children"/));
  await refuses("document-symbols", [symbol(far)], invalid(/last line/));
  await refuses(
    "document-symbols",
    times(501, () => symbol(word)),
    invalid(/at most 500/),
  );
});

test("signature-help points at a signature and, if that has any, at a parameter", async () => {
  const one = { label: "f(a)", documentation: "d", parameters: [{ label: [2, 3], documentation: "d" }] };
  const help = { signatures: [one, { label: "f()", parameters: [] }], activeSignature: 0, activeParameter: 0 };
  for (const data of [null, help, { ...help, activeSignature: 1, activeParameter: null }]) {
    await accepts("signature-help", data);
    assert.deepEqual(sdk.parseSignatureHelp(data), data);
  }
  const only = (fields) => ({ signatures: [{ ...one, ...fields }] });
  for (const [fields, message] of [
    [{ activeSignature: 2 }, /activeSignature/],
    [{ activeSignature: 1 }, /must be null/],
    [{ activeParameter: 1 }, /activeParameter/],
    [{ activeParameter: null }, /activeParameter/],
    [{ signatures: times(17, () => one) }, /1 to 16/],
    [only({ label: "a".repeat(2049) }), /label/],
    [only({ parameters: [{ label: [2, 5] }] }), /label\[1\]/],
    [only({ parameters: [{ label: [3, 2] }] }), /label\[1\]/],
    [only({ parameters: times(65, () => one.parameters[0]) }), /at most 64/],
  ]) {
    await refuses("signature-help", { ...help, ...fields }, invalid(message));
  }
});

test("prepare-rename gives a range that is not empty and contains the position", async () => {
  for (const range of [word, span(0, 4, 0, 5), span(0, 5, 0, 7)])
    await accepts("prepare-rename", { range, placeholder: "one" });
  await accepts("prepare-rename", null);
  await refuses("prepare-rename", { range: span(0, 5, 0, 5), placeholder: "one" }, invalid(/empty/));
  await refuses("prepare-rename", { range: span(0, 0, 0, 3), placeholder: "let" }, invalid(/contain position 0:5/));
});

test("P33 rename gives an edit of any of the four kinds, which the host does not apply", async () => {
  const data = edit(
    { ...change([replace(far), replace(word)]), reason: "renamed" },
    { kind: "create", path: "b.txt", content: "" },
    { kind: "move", path: "c.txt", baseRevision: "r7", newPath: "d.txt" },
    { kind: "delete", path: "e.txt", baseRevision: "r8" },
  );
  await accepts("rename", data);
  await accepts("rename", null);
  const { ask, requests } = await serve("rename", data);
  await ask();
  await ask();
  assert.equal(requests[1].snapshot.text, TEXT);
});

test("P33 an edit has a UUID and 1 to 32 changes on distinct portable paths", async () => {
  const create = (path) => ({ kind: "create", path, content: "" });
  await accepts("rename", edit(...times(32, (n) => create(`f${n}`))));
  for (const [data, message] of [
    [{ ...edit(create("a")), formatVersion: 2 }, /formatVersion/],
    [{ ...edit(create("a")), id: "one" }, /UUID/],
    [edit(), /1 to 32/],
    [edit(...times(33, (n) => create(`f${n}`))), /1 to 32/],
    [edit(create("a"), create("A")), /changes\[1\]\.path .* already/],
    [edit(create("a"), { kind: "move", path: "b", baseRevision: "r", newPath: "a" }), /newPath/],
    [edit(create(".git/config")), /portable/],
    [edit({ ...create("a"), baseRevision: "r" }), /"baseRevision"/],
    [edit({ kind: "delete", path: "a" }), /baseRevision is required/],
  ]) {
    await refuses("rename", data, invalid(message));
  }
});

test("P33 text edits may touch, but not overlap or share a start", async () => {
  await accepts("rename", edit(change([replace(word), replace(span(0, 7, 0, 7)), replace(span(0, 0, 0, 4))])));
  for (const other of [span(0, 6, 0, 9), span(0, 5, 0, 5), span(0, 4, 0, 4)]) {
    await refuses("rename", edit(change([replace(word), replace(other)])), invalid(/overlap or share a start/));
  }
});

for (const kind of ["format-document", "format-range"]) {
  test(`${kind} gives one edit change to its own path, based on the hash of the text`, async () => {
    const own = change([replace(word)]);
    await accepts(kind, edit(own));
    await accepts(kind, null);
    await refuses(kind, edit(own, { ...own, path: "b.txt" }), invalid(/exactly one change/));
    await refuses(kind, edit({ kind: "create", path: "a.txt", content: "" }), invalid(/exactly one change/));
    await refuses(kind, edit({ ...own, path: "b.txt" }), invalid(/request's path/));
    await refuses(kind, edit(change([replace(word)], "older text")), invalid(/baseRevision must be the SHA-256/));
    await refuses(kind, edit(change([replace(far)])), invalid(/last line/));
    await refuses(kind, edit(change([replace(span(1, 2, 1, 3))])), invalid(/surrogate pair/));
  });

  test(`${kind} turns an edit that changes nothing into null`, async () => {
    const data = edit(change([replace(span(0, 4, 0, 5), "on"), replace(span(0, 5, 0, 7), "e")]));
    assert.equal((await (await serve(kind, data)).ask()).data, null);
    assert.equal(sdk.createLanguageResult(request(kind), data).data, null);
  });
}

test("format-range stays inside its range", async () => {
  await accepts("format-range", edit(change([replace(word)])), { range: word });
  await refuses("format-range", edit(change([replace(span(0, 4, 0, 8))])), invalid(/outside/), { range: word });
});

test("formatting keeps the line-ending policy", () => {
  const format = (text, endOfLine, replacement, range) => {
    const formatOptions = { tabSize: 2, insertSpaces: true, endOfLine };
    const fields = { snapshot: { ...DOCUMENT, text }, formatOptions };
    const asked = range ? request("format-range", { ...fields, range }) : request("format-document", fields);
    return sdk.createLanguageResult(asked, edit(change([replacement], text)));
  };
  const insert = (text) => replace(span(0, 1, 0, 1), text);
  format("a\r\nb", undefined, insert("\r\n"));
  format("a", "preserve", insert("\n"));
  format("a\r\nb", "lf", replace(span(0, 1, 1, 0), "\n"));
  format("a\nb", "crlf", replace(span(0, 1, 1, 0), "\r\n"));
  format("a\r\nb", "lf", insert("\n"), span(0, 0, 0, 1));
  assert.throws(() => format("a\r\nb", undefined, insert("\n")), invalid(/leaves LF line endings, but .*"preserve"/));
  assert.throws(() => format("a\nb", "preserve", insert("\r\n")), invalid(/CRLF/));
  assert.throws(() => format("a", "crlf", insert("\n")), invalid(/LF/));
  assert.throws(() => format("a\r\nb", "lf", insert("x")), invalid(/CRLF/));
  assert.throws(() => format("a\r\nb", "lf", insert("\r\n"), span(0, 0, 0, 1)), invalid(/CRLF/));
});

test("P34 formatting options need a tab size from 1 to 16 and insertSpaces", () => {
  const switches = { trimTrailingWhitespace: true, insertFinalNewline: false, trimFinalNewlines: true };
  const options = { tabSize: 16, insertSpaces: false, ...switches, endOfLine: "crlf" };
  assert.deepEqual(sdk.parseFormattingOptions(options), options);
  for (const fields of [
    { tabSize: 0 },
    { tabSize: 17 },
    { insertSpaces: undefined },
    { endOfLine: "cr" },
    { trimFinalNewlines: 1 },
  ]) {
    assert.throws(
      () => sdk.parseFormattingOptions({ ...options, ...fields }),
      invalid(new RegExp(Object.keys(fields))),
    );
  }
});

test("P34 each kind has its own trigger kinds, and only a character trigger has a character", () => {
  const [invoked, typed] = [{ triggerKind: "invoked" }, { triggerKind: "character", triggerCharacter: "😀" }];
  const again = { isRetrigger: true };
  for (const [kind, good, bad] of [
    [
      "completion",
      [invoked, typed, { triggerKind: "incomplete" }],
      [
        {},
        { triggerKind: "character" },
        { ...typed, ...invoked },
        { triggerKind: "content-change" },
        { ...invoked, ...again },
      ],
    ],
    [
      "signature-help",
      [
        { ...typed, ...again },
        { triggerKind: "content-change", ...again, activeSignature: 1, activeParameter: 0 },
      ],
      [invoked, { triggerKind: "incomplete", ...again }, { ...invoked, ...again, activeSignature: -1 }],
    ],
    [
      "code-actions",
      [invoked, { triggerKind: "automatic", only: sdk.CODE_ACTION_KINDS }],
      [typed, { ...invoked, only: ["source"] }, { ...invoked, only: ["quickfix", "quickfix"] }],
    ],
  ]) {
    const parse = (context) => sdk.parseLanguageRequest(request(kind, { context }));
    for (const context of good) assert.deepEqual(parse(context).context, context);
    for (const context of bad) assert.throws(() => parse(context), invalid(/request\.context/));
  }
});

test("code-actions gives up to 100 actions, each disabled or with something to do", async () => {
  const base = { title: "Fix", kind: "quickfix" };
  const fix = {
    ...base,
    isPreferred: true,
    edit: edit(change([replace(word)]), { ...change([replace(far)], ""), path: "b" }),
  };
  const off = { ...base, disabled: { reason: "not here" } };
  await accepts("code-actions", [fix, ...times(99, () => off)]);
  await refuses(
    "code-actions",
    times(101, () => off),
    invalid(/at most 100/),
  );
  for (const [action, message] of [
    [base, /needs an edit/],
    [{ ...fix, ...off }, /is disabled/],
    [{ ...off, kind: "fix" }, /kind/],
    [{ ...off, title: "a".repeat(257) }, /title/],
    [{ ...base, disabled: { reason: "a".repeat(2049) } }, /reason/],
    [{ ...off, diagnosticIndices: [0] }, /has 0 diagnostics/],
    [{ ...base, edit: edit(change([replace(word)], "older text")) }, /baseRevision/],
    [{ ...base, edit: edit(change([replace(far)])) }, /last line/],
  ]) {
    await refuses("code-actions", [action], invalid(message));
  }
  assert.deepEqual(sdk.parseCodeAction(fix), fix);
  assert.throws(() => sdk.parseCodeAction({ ...off, diagnosticIndices: [1, 1] }), invalid(/repeats/));
});

test("P34 actions are invoked by default, and keep to the only filter", async () => {
  const { ask, requests } = await serve("code-actions", []);
  await ask();
  assert.deepEqual(requests[0].context, { triggerKind: "invoked" });
  const of = (...kinds) => kinds.map((kind) => ({ title: "Do", kind, disabled: { reason: "no" } }));
  const only = (...kinds) => ({ context: { triggerKind: "automatic", only: kinds } });
  await accepts("code-actions", of("refactor", "refactor.inline", "source.fixAll"), only("refactor", "source.fixAll"));
  await refuses("code-actions", of("refactor"), invalid(/context\.only/), only("refactor.inline"));
});

test("folding-ranges are sorted outer first and do not cross", async () => {
  const folds = (...ranges) => ranges.map((range) => ({ range }));
  const outer = span(0, 0, 2, 3);
  const labelled = { range: outer, kind: "imports", collapsedText: "…" };
  await accepts("folding-ranges", [labelled, ...folds(span(0, 0, 1, 0), span(1, 0, 2, 3))]);
  await refuses("folding-ranges", folds(span(0, 0, 1, 0), outer), invalid(/outer ranges first/));
  await refuses("folding-ranges", folds(span(1, 0, 2, 0), span(0, 0, 0, 5)), invalid(/sort/));
  await refuses("folding-ranges", folds(span(0, 0, 1, 1), word, span(1, 0, 2, 0)), invalid(/data\[2\] .* crosses/));
  await refuses("folding-ranges", folds(far), invalid(/last line/));
  await refuses("folding-ranges", [{ ...labelled, kind: "code" }], invalid(/kind/));

  const nested = (count) => times(count, (n) => ({ range: span(n, 0, 99 - n, 0) }));
  const apart = (count) => times(count, (n) => ({ range: span(n, 0, n + 1, 0) }));
  for (const [make, limit] of [
    [nested, 32],
    [apart, 1000],
  ]) {
    assert.deepEqual(sdk.parseFoldingRanges(make(limit)), make(limit));
    assert.throws(() => sdk.parseFoldingRanges(make(limit + 1)), budget);
  }
});

test("inlay-hints are sorted and in the requested range", async () => {
  const hint = (character) => ({ position: at(0, character), label: ": number" });
  const full = { ...hint(4), kind: "type", paddingLeft: true, paddingRight: false, tooltip: "t" };
  await accepts("inlay-hints", [full, hint(4), hint(7)], { range: word });
  await refuses("inlay-hints", [hint(7), hint(4)], invalid(/before the previous hint/));
  for (const outside of [3, 8]) await refuses("inlay-hints", [hint(outside)], invalid(/outside/), { range: word });
  await refuses("inlay-hints", [{ ...full, kind: "value" }], invalid(/kind/));
  assert.equal(sdk.parseInlayHints(times(1000, hint)).length, 1000);
  assert.throws(() => sdk.parseInlayHints(times(1001, hint)), budget);
});

test("document-symbol-tree keeps children inside their parent, in order and apart", async () => {
  const parent = (...ranges) => [symbol(span(0, 0, 1, 1), { children: ranges.map((range) => symbol(range)) })];
  await accepts("document-symbol-tree", [...parent(span(0, 0, 0, 4), word), symbol(span(2, 0, 2, 3))]);
  await refuses("document-symbol-tree", parent(span(1, 0, 2, 0)), invalid(/children\[0\] .* outside its parent/));
  await refuses("document-symbol-tree", parent(word, span(0, 0, 0, 3)), invalid(/children\[1\] starts/));
  await refuses("document-symbol-tree", [...parent(), symbol(word)], invalid(/data\[1\] starts/));
  await refuses("document-symbol-tree", [symbol(far)], invalid(/last line/));

  const deep = (count) => (count ? [symbol(word, { children: deep(count - 1) })] : []);
  const wide = (count) => [
    symbol(span(0, 0, count, 0), { children: times(count - 1, (n) => symbol(span(n, 0, n, 1))) }),
  ];
  for (const [make, limit] of [
    [deep, 16],
    [wide, 1000],
  ]) {
    assert.deepEqual(sdk.parseDocumentSymbolTree(make(limit)), make(limit));
    assert.throws(() => sdk.parseDocumentSymbolTree(make(limit + 1)), budget);
  }
});
