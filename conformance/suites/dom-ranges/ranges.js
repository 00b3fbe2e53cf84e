// Ranges, the selection and the two walkers.
const build = (html) => Object.assign(document.createElement("div"), { innerHTML: html });
const outcome = (run) => {
  try {
    return run();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const label = (node) => node && (node.data ?? node.nodeName);
const ends = (range) => [label(range.startContainer), range.startOffset, label(range.endContainer), range.endOffset];

function between(start, startOffset, end, endOffset) {
  const range = new Range();
  range.setStart(start, startOffset);
  range.setEnd(end, endOffset);
  return range;
}

for (const method of ["cloneContents", "extractContents", "deleteContents"]) {
  probe(`${method}-across-levels`, () => {
    const root = build("<p>a<b>bc</b>d</p><hr><p>e<i>fg</i>h</p>");
    const range = between(root.querySelector("b").firstChild, 1, root.querySelector("i").firstChild, 1);
    const taken = build("");
    taken.append(range[method]() ?? "");
    return [taken.innerHTML, root.innerHTML, ends(range)];
  });
}

const edits = {
  "data-is-inserted": (text) => text.insertData(1, "XY"),
  "data-is-deleted": (text) => text.deleteData(1, 2),
  "data-is-set": (text) => (text.data = "new"),
  "text-is-split": (text) => text.splitText(3),
  "its-node-is-removed": (text) => text.remove(),
  "text-is-joined": (text) => (text.before("pre"), text.parentNode.normalize()),
};
for (const [name, edit] of Object.entries(edits)) {
  probe(`range-follows-when-${name}`, () => {
    const text = build("<hr>abcdef").lastChild;
    const range = between(text, 2, text, 5);
    edit(text);
    return ends(range);
  });
}

probe("insert-node-splits-text", () => {
  const root = build("abcd");
  const range = between(root.firstChild, 2, root.firstChild, 2);
  range.insertNode(document.createElement("br"));
  return [root.innerHTML, ends(range)];
});

probe("range-text-and-comparisons", () => {
  const root = build("ab<b>cd</b><!--no-->ef");
  const range = between(root.firstChild, 1, root, 3);
  const points = [[root, 0], [root, 1], [root.lastChild, 1]];
  return [`${range}`, points.map((point) => range.comparePoint(...point)), [...root.childNodes].map((it) => range.intersectsNode(it))];
});

probe("range-errors", () => {
  const root = build("<b>a</b><i>b</i>");
  return [
    () => new Range().setStart(root, 3),
    () => new Range().setEnd(root.firstChild.firstChild, 3),
    () => new Range().selectNode(root),
    () => between(root.firstChild.firstChild, 0, root, 2).surroundContents(build("")),
    () => new Range().comparePoint(root, 0),
  ].map(outcome);
});

probe("contextual-fragment-uses-the-start", () => {
  const range = new Range();
  range.selectNodeContents(build("<table><tr></table>").querySelector("tr"));
  return label(range.createContextualFragment("<td>a").firstChild);
});

probe("selection-can-run-backwards", () => {
  const root = document.body.appendChild(build("one two"));
  const selection = getSelection();
  selection.setBaseAndExtent(root.firstChild, 5, root.firstChild, 1);
  const { anchorOffset, focusOffset, type, direction } = selection;
  const seen = [anchorOffset, focusOffset, type, direction, `${selection}`, selection.getRangeAt(0) === selection.getRangeAt(0)];
  selection.collapseToEnd();
  seen.push(selection.type, selection.anchorOffset);
  selection.empty();
  root.remove();
  return [...seen, selection.type, selection === document.getSelection(), outcome(() => selection.getRangeAt(0))];
});

probe("selection-ignores-a-detached-node", () => {
  getSelection().selectAllChildren(build("text"));
  return getSelection().rangeCount;
});

const TREE = "<a><b><i></i></b><p><q></q></p></a><s><u></u></s>";
const verdicts = { B: NodeFilter.FILTER_SKIP, P: NodeFilter.FILTER_REJECT, S: NodeFilter.FILTER_SKIP };
const filter = (node) => verdicts[node.nodeName] ?? NodeFilter.FILTER_ACCEPT;

probe("walker-skips-and-rejects", () => {
  const walker = document.createTreeWalker(build(TREE), NodeFilter.SHOW_ELEMENT, { acceptNode: filter });
  const moves = "nextNode nextNode nextNode nextNode previousNode parentNode lastChild parentNode nextSibling " +
    "previousSibling previousNode previousNode firstChild";
  return moves.split(" ").map((move) => label(walker[move]()));
});

probe("iterator-treats-reject-as-skip", () => {
  const iterator = document.createNodeIterator(build(TREE), NodeFilter.SHOW_ELEMENT, filter);
  return [...Array.from({ length: 6 }, () => label(iterator.nextNode())), label(iterator.previousNode())];
});

probe("iterator-survives-the-removal-of-its-node", () => {
  const [iterator, seen] = [document.createNodeIterator(build(TREE)), []];
  for (let node; (node = iterator.nextNode()); ) {
    seen.push(label(node));
    if (node.nodeName === "B") node.remove();
  }
  return seen;
});
