use extsim_dom::{Document, Dom, NodeId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const MARKUP: [&str; 13] = [
    "<div>",
    "</div>",
    "<span>",
    "</span>",
    "<p hidden>",
    "</p>",
    "<details><summary>",
    "</summary>",
    "</details>",
    "<b style='display:contents'>",
    "</b>",
    "<button></button>",
    "text ",
];

#[rustfmt::skip]
const CSS: [&str; 30] = [
    "p", "{", "}", "(", ")", ";", ":", ",", "&", "/", "\"", "\\", "é", " ", "@media ", "@layer ", "@supports ", "--a",
    "var(--a", "calc(", "margin:", "font:", "color:", "background:", "transition:", "rgb(", "1e99px", "50%", "-1", "!important",
];

fn text_of(pieces: &'static [&str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..20).prop_map(|pieces| pieces.concat())
}

/// A document that is shown, and its body.
fn shown(html: &str) -> (Dom, NodeId) {
    let mut dom = Dom::default();
    let document = dom.parse_document(Document::blank("text/html"), html);
    dom.document_mut(document).runs_scripts = true;
    let body = dom.body(document).unwrap();
    (dom, body)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_rendered_has_a_box_in_document_order_that_a_point_finds(html in text_of(&MARKUP)) {
        let (dom, body) = shown(&html);
        let mut top = 0.0;
        for element in dom.subtree(body).filter(|&it| dom.is_element(it)) {
            let rect = dom.client_rect(element);
            prop_assert_eq!(rect.is_some(), dom.is_rendered(element));
            let Some(rect) = rect else { continue };
            prop_assert!(rect.width > 0.0 && rect.height > 0.0 && rect.y >= top);
            top = rect.y;
            let found = dom.elements_at(dom.document_of(body), rect.x + rect.width / 2.0, rect.y + rect.height / 2.0);
            prop_assert!(found.contains(&element));
        }
    }

    #[test]
    fn broken_css_spares_the_sheet_after_it(css in text_of(&CSS)) {
        let (dom, body) = shown(&format!("<style>{css}</style><style>p{{{css}}}</style><style>p{{z-index:7}}</style><p>a"));
        let paragraph = dom.first_child(body).unwrap();
        prop_assert_eq!(dom.computed_value(paragraph, "", "z-index").unwrap(), "7");
        prop_assert!(dom.client_rect(paragraph).is_some());
    }
}

#[test]
fn a_sheet_with_a_byte_order_mark_and_crlf_applies_from_its_first_rule() {
    let (mut dom, body) = shown("<body>");
    let document = dom.document_of(body);
    let sheet = extsim_dom::style::Sheet::parse("\u{feff}body {\r\n  top: 1px;\r\n}\r\n", dom.base_url(body));
    dom.set_injected_sheets(document, vec![(false, sheet)]);
    assert_eq!(dom.computed_value(body, "", "top").unwrap(), "1px");
}
