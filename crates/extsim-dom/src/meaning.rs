//! What the attributes of HTML mean: keywords, numbers and references to other elements.

use crate::{Dom, NodeId, Pin};
use std::collections::BTreeMap;

const ENCODINGS: &str = "application/x-www-form-urlencoded multipart/form-data text/plain";
const URL_ENCODED: Option<&str> = Some("application/x-www-form-urlencoded");
const INPUT_TYPES: &str = "text button checkbox color date datetime-local email file hidden image month number \
                           password radio range reset search submit tel time url week";
const REFERRER_POLICIES: &str = "no-referrer no-referrer-when-downgrade origin origin-when-cross-origin same-origin \
                                 strict-origin strict-origin-when-cross-origin unsafe-url";

/// An attribute's keywords, and what it means when it is missing, empty or anything else.
fn keywords(element: &str, attribute: &str) -> (&'static str, [Option<&'static str>; 3]) {
    let (always, if_given) = (|word| [word; 3], |word| [None, word, word]);
    match attribute {
        "as" => ("audio fetch font image json script style track video", [None; 3]),
        "autocapitalize" => ("characters none sentences words", [None, None, Some("sentences")]),
        "autocomplete" => ("on off", always(Some("on"))),
        "closedby" => ("any closerequest none", [None; 3]),
        "contenteditable" => ("true false plaintext-only", [None, Some("true"), None]),
        "crossorigin" => ("anonymous use-credentials", if_given(Some("anonymous"))),
        "decoding" => ("async auto sync", always(Some("auto"))),
        "dir" => ("auto ltr rtl", [None; 3]),
        "draggable" => ("true false", [None; 3]),
        "enctype" => (ENCODINGS, always(URL_ENCODED)),
        "enterkeyhint" => ("done enter go next previous search send", [None; 3]),
        "fetchpriority" => ("auto high low", always(Some("auto"))),
        "formenctype" => (ENCODINGS, if_given(URL_ENCODED)),
        "formmethod" => ("get post dialog", if_given(Some("get"))),
        "hidden" => ("until-found", if_given(Some("hidden"))),
        "inputmode" => ("decimal email none numeric search tel text url", [None; 3]),
        "kind" => ("captions chapters descriptions subtitles", [Some("subtitles"), Some("metadata"), Some("metadata")]),
        "loading" => ("eager lazy", always(Some("auto"))),
        "method" => ("get post dialog", always(Some("get"))),
        "popover" => ("auto hint manual", [None, Some("auto"), Some("manual")]),
        "popovertargetaction" => ("hide show toggle", always(Some("toggle"))),
        "preload" => ("auto metadata none", [Some("metadata"), Some("auto"), Some("metadata")]),
        "referrerpolicy" => (REFERRER_POLICIES, [None; 3]),
        "scope" => ("col colgroup row rowgroup", [None; 3]),
        "shadowrootmode" => ("closed open", [None; 3]),
        "spellcheck" => ("true false", [None, Some("true"), None]),
        "translate" => ("yes no", [None, Some("yes"), None]),
        "type" if element == "input" => (INPUT_TYPES, always(Some("text"))),
        "type" if element == "button" => ("button reset submit", always(Some("submit"))),
        "virtualkeyboardpolicy" => ("auto manual", [None; 3]),
        _ => ("", [None; 3]),
    }
}

/// The elements that a script has put in place of IDs, by attribute.
#[derive(Default)]
struct Referents(BTreeMap<String, Pin>);

impl Dom {
    /// The state of an enumerated attribute, such as an input's `type`.
    pub fn keyword(&self, id: NodeId, attribute: &str) -> Option<&'static str> {
        let (words, [missing, empty, invalid]) = keywords(self.html_name(id), attribute);
        match self.attribute(id, attribute) {
            None => missing,
            Some("") => empty,
            Some(given) => words.split(' ').find(|word| word.eq_ignore_ascii_case(given)).or(invalid),
        }
    }

    /// The whole number that an attribute begins with.
    pub fn integer(&self, id: NodeId, attribute: &str) -> Option<i32> {
        let text = self.attribute(id, attribute)?.trim_ascii_start();
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        let rest = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        text[..text.len() - rest.len()].parse().ok()
    }

    /// The element that an attribute such as `popovertarget` refers to.
    pub fn attribute_element(&self, id: NodeId, attribute: &str) -> Option<NodeId> {
        match self.attribute(id, attribute)? {
            "" => {
                let target = self.node_state::<Referents>(id)?.0.get(attribute)?.node();
                self.composed_lineage(id).any(|it| it == self.root(target)).then_some(target)
            }
            name => self.element_by_id(self.root(id), name),
        }
    }

    pub fn set_attribute_element(&mut self, id: NodeId, attribute: &str, target: Option<NodeId>) {
        let pin = target.map(|target| (attribute.to_owned(), self.pin(target)));
        let referents = &mut self.node_state_mut::<Referents>(id).0;
        referents.remove(attribute);
        referents.extend(pin);
        self.set_attribute(id, attribute, target.map(|_| ""));
    }

    pub fn is_content_editable(&self, id: NodeId) -> bool {
        self.lineage(id).find_map(|it| self.keyword(it, "contenteditable")).is_some_and(|state| state != "false")
    }

    /// The children that are HTML elements of this name.
    pub fn children_named(&self, id: NodeId, name: &str) -> impl Iterator<Item = NodeId> {
        self.children(id).filter(move |&child| self.html_name(child) == name)
    }

    pub fn descendants_named(&self, id: NodeId, name: &str) -> impl Iterator<Item = NodeId> {
        self.descendants(id).filter(move |&node| self.html_name(node) == name)
    }
}
