use extsim_dom::{Document, Dom, NodeId, Point, Range, Selectors, Taking, XPath};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PIECES: [&str; 18] = [
    "<b id=x>",
    "</b>",
    "<p>",
    "</p>",
    "<table>",
    "<tr>",
    "<td>",
    "</table>",
    "<template>",
    "</template>",
    "<svg>",
    "<a id=y href='>'>",
    "</a>",
    "<select>",
    "<!--c-->",
    "text",
    "é😀",
    "&amp;",
];

fn markup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24).prop_map(|pieces| pieces.concat())
}

fn parse(html: &str) -> (Dom, NodeId) {
    let mut dom = Dom::default();
    let document = dom.parse_document(Document::blank("text/html"), html);
    (dom, document)
}

fn pick(dom: &Dom, nodes: &[NodeId], number: usize) -> Point {
    let node = nodes[number % nodes.len()];
    Point { node, offset: number / nodes.len() % (dom.length(node) + 1) }
}

/// An operation that is refused must leave the tree sound too.
fn apply(dom: &mut Dom, nodes: &[NodeId], range: &Range, (kind, a, b): (u8, usize, usize)) {
    let (a, b) = (pick(dom, nodes, a), pick(dom, nodes, b));
    match kind {
        0 => drop(dom.insert_before(a.node, b.node, dom.first_child(a.node))),
        1 => drop(dom.replace_children(a.node, Some(b.node))),
        2 => drop(dom.parent(a.node).map(|parent| dom.replace_child(parent, b.node, a.node))),
        3 => dom.remove(a.node),
        4 => dom.normalize(a.node),
        5 if dom.text(a.node).is_some() => drop(dom.split_text(a.node, a.offset)),
        6 => drop(range.take(dom, Taking::Move)),
        7 => drop(range.insert(dom, a.node)),
        _ => {
            range.set_start(dom, a);
            range.set_end(dom, b);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_leave_the_links_the_ids_and_a_range_sound(
        html in markup(),
        edits in prop::collection::vec((0..10u8, 0..999usize, 0..999usize), 0..20),
    ) {
        let (mut dom, document) = parse(&html.replace('😀', ""));
        let nodes: Vec<_> = dom.subtree(document).collect();
        let start = Point { node: document, offset: 0 };
        let range = dom.create_range(start, start);
        for edit in edits {
            apply(&mut dom, &nodes, &range, edit);
            prop_assert!(dom.compare_points(range.start(), range.end()).is_some_and(|order| order.is_le()));
            prop_assert!([range.start(), range.end()].iter().all(|it| it.offset <= dom.length(it.node)));
        }
        for &node in &nodes {
            prop_assert!(dom.children(node).all(|child| dom.parent(child) == Some(node)));
            prop_assert_eq!(dom.children(node).last(), dom.last_child(node));
            prop_assert_eq!(dom.is_connected(node), dom.root(node) == document);
        }
        let first = dom.query(document, &Selectors::parse("#x").unwrap()).next();
        prop_assert_eq!(dom.element_by_id(document, "x"), first);
    }

    #[test]
    fn a_clone_is_equal_and_is_written_the_same(html in markup()) {
        let (mut dom, document) = parse(&html);
        let copy = dom.clone_node(document, document, true);
        prop_assert!(dom.is_equal(document, copy));
        prop_assert_eq!(dom.inner_html(document), dom.inner_html(copy));
    }

    #[test]
    fn a_copy_of_a_range_has_its_text(html in markup(), a in 0..999usize, b in 0..999usize) {
        let (mut dom, document) = parse(&html);
        let nodes: Vec<_> = dom.subtree(document).collect();
        let (a, b) = (pick(&dom, &nodes, a), pick(&dom, &nodes, b));
        let range = dom.create_range(a, a);
        range.set_end(&dom, b);
        let copy = range.take(&mut dom, Taking::Copy).unwrap();
        prop_assert_eq!(dom.text_content(copy).unwrap(), range.text(&dom));
    }

    #[test]
    fn any_text_is_an_xpath_or_a_syntax_error(text in r"[a-z/@*.()\[\]'|=0-9 :,é-]{0,16}") {
        let (dom, document) = parse("<p id=x>a<b>1</b>");
        match XPath::parse(&text, &mut |_| Some("urn:a".into())) {
            Ok(xpath) => drop(xpath.evaluate(&dom, document)),
            Err(error) => prop_assert_eq!(error.name, "SyntaxError"),
        }
    }
}
