//! What assistive technology sees of an element: its role, its name and its states.

use crate::{Dom, NodeId};

const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
    columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure \
    form generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu \
    menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation \
    progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton \
    status strong subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree \
    treegrid treeitem";
const NAMED_BY_CONTENT: &str = "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox \
    menuitemradio option radio row rowheader switch tab tooltip treeitem";
/// Content that is nested deeper adds nothing to a name.
const MAX_NAME_DEPTH: usize = 64;

/// The text with each run of white space made one space, and none at its ends.
pub fn collapse_space(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The ARIA role of this name.
pub fn aria_role(name: &str) -> Option<&'static str> {
    ROLES.split(' ').find(|role| role.eq_ignore_ascii_case(name))
}

/// How the computation of a name came to a node.
#[derive(Clone, Copy)]
struct Naming {
    subject: NodeId,
    depth: usize,
    is_referenced: bool,
    includes_hidden: bool,
}

impl Dom {
    /// From its `role` attribute, or else from what element it is.
    pub fn role(&self, id: NodeId) -> Option<&'static str> {
        let given = self.attribute(id, "role").and_then(|roles| roles.split_whitespace().find_map(aria_role));
        given.or_else(|| self.implicit_role(id))
    }

    fn implicit_role(&self, id: NodeId) -> Option<&'static str> {
        let is_labelled = || ["aria-label", "aria-labelledby"].iter().any(|name| self.has_attribute(id, name));
        let is_section = |it| matches!(self.html_name(it), "article" | "aside" | "main" | "nav" | "section");
        Some(match self.html_name(id) {
            "a" | "area" if self.has_attribute(id, "href") => "link",
            "aside" => "complementary",
            "datalist" => "listbox",
            "dd" => "definition",
            "del" => "deletion",
            "details" | "fieldset" | "optgroup" => "group",
            "dfn" | "dt" => "term",
            "em" => "emphasis",
            "footer" if !self.flat_lineage(id).any(is_section) => "contentinfo",
            "form" if is_labelled() => "form",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            "header" if !self.flat_lineage(id).any(is_section) => "banner",
            "hr" => "separator",
            "html" => "document",
            "img" if self.attribute(id, "alt") == Some("") && !is_labelled() => "presentation",
            "input" => return self.input_role(id),
            "ins" => "insertion",
            "li" => "listitem",
            "menu" | "ol" | "ul" => "list",
            "nav" => "navigation",
            "output" => "status",
            "p" => "paragraph",
            "progress" => "progressbar",
            "section" if is_labelled() => "region",
            "select" if self.has_attribute(id, "multiple") || self.integer(id, "size") > Some(1) => "listbox",
            "select" => "combobox",
            "sub" => "subscript",
            "sup" => "superscript",
            "tbody" | "tfoot" | "thead" => "rowgroup",
            "td" => "cell",
            "textarea" => "textbox",
            "th" if matches!(self.keyword(id, "scope"), Some("row" | "rowgroup")) => "rowheader",
            "th" => "columnheader",
            "tr" => "row",
            name @ ("article" | "blockquote" | "button" | "caption" | "code" | "dialog" | "figure" | "img" | "main"
            | "mark" | "meter" | "option" | "search" | "strong" | "table" | "time") => return aria_role(name),
            _ => return self.element(id).filter(|it| &*it.name.local == "svg").map(|_| "img"),
        })
    }

    fn input_role(&self, input: NodeId) -> Option<&'static str> {
        Some(match self.input_type(input) {
            "hidden" => return None,
            "button" | "file" | "image" | "reset" | "submit" => "button",
            kind @ ("checkbox" | "radio") => kind,
            "number" => "spinbutton",
            "range" => "slider",
            "email" | "search" | "tel" | "text" | "url" if self.has_attribute(input, "list") => "combobox",
            "search" => "searchbox",
            _ => "textbox",
        })
    }

    /// Whether a user can see it. An option is seen if its `<select>` is, and an element that has no box of its own if
    /// a child is.
    pub fn is_shown(&self, id: NodeId) -> bool {
        let mut waiting = vec![self.select_of(id).unwrap_or(id)];
        while let Some(node) = waiting.pop() {
            if !self.is_element(node) {
                if self.text(node).is_some_and(|text| !text.trim().is_empty()) {
                    return true;
                }
            } else if self.is_visible(node) {
                return true;
            } else if self.is_contents_only(node) {
                waiting.extend(self.flat_children(node));
            }
        }
        false
    }

    pub fn is_hidden_from_aria(&self, id: NodeId) -> bool {
        !self.is_shown(id) || self.flat_lineage(id).any(|it| self.attribute(it, "aria-hidden") == Some("true"))
    }

    /// `None` for what cannot be checked.
    pub fn aria_checked(&self, id: NodeId) -> Option<bool> {
        if self.is_input(id, &["checkbox", "radio"]) {
            return Some(self.is_checked(id));
        }
        matches!(self.role(id)?, "checkbox" | "menuitemcheckbox" | "menuitemradio" | "radio" | "switch")
            .then(|| self.attribute(id, "aria-checked") == Some("true"))
    }

    pub fn aria_disabled(&self, id: NodeId) -> bool {
        self.flat_lineage(id)
            .any(|it| self.is_disabled_control(it) || self.attribute(it, "aria-disabled") == Some("true"))
    }

    pub fn aria_selected(&self, id: NodeId) -> bool {
        match self.html_name(id) {
            "option" => self.is_selected(id),
            _ => self.attribute(id, "aria-selected") == Some("true"),
        }
    }

    pub fn aria_level(&self, id: NodeId) -> Option<i32> {
        self.integer(id, "aria-level").or_else(|| self.html_name(id).strip_prefix('h')?.parse().ok())
    }

    /// The elements that its `aria-labelledby` names.
    pub fn labelled_by(&self, id: NodeId) -> Vec<NodeId> {
        let names = self.attribute(id, "aria-labelledby").unwrap_or_default().split_whitespace();
        names.filter_map(|name| self.element_by_id(self.root(id), name)).collect()
    }

    /// What a screen reader calls it.
    pub fn accessible_name(&self, id: NodeId) -> String {
        let naming =
            Naming { subject: id, depth: 0, is_referenced: false, includes_hidden: self.is_hidden_from_aria(id) };
        collapse_space(&self.name_part(id, naming))
    }

    fn name_part(&self, id: NodeId, naming: Naming) -> String {
        if !self.is_element(id) {
            return self.text(id).unwrap_or_default().into();
        }
        let is_subject = naming.depth == 0;
        let is_left_out = naming.depth > MAX_NAME_DEPTH
            || matches!(self.html_name(id), "script" | "style")
            || (id == naming.subject && !is_subject && !naming.is_referenced)
            || (!naming.includes_hidden && self.is_hidden_from_aria(id));
        if is_left_out {
            return String::new();
        }
        let naming = Naming { depth: naming.depth + 1, ..naming };
        let said = |text: String| Some(text).filter(|text| !text.trim().is_empty());
        let attribute = |name| said(self.attribute(id, name)?.into());
        let join = |nodes: Vec<NodeId>, is_referenced| {
            let naming = |it| Naming { is_referenced, includes_hidden: self.is_hidden_from_aria(it), ..naming };
            said(nodes.into_iter().map(|it| self.name_part(it, naming(it))).collect::<Vec<_>>().join(" "))
        };
        let is_named_by_content = || NAMED_BY_CONTENT.split(' ').any(|role| self.role(id) == Some(role));
        (if naming.is_referenced { None } else { join(self.labelled_by(id), true) })
            .or_else(|| self.embedded_value(id).filter(|_| id != naming.subject))
            .or_else(|| attribute("aria-label"))
            .or_else(|| if is_subject { join(self.native_labels(id), false) } else { None })
            .or_else(|| said(self.native_name(id)?))
            .or_else(|| (!is_subject || is_named_by_content()).then(|| self.content_name(id, naming)).and_then(said))
            .or_else(|| attribute("title"))
            .or_else(|| attribute("placeholder"))
            .unwrap_or_default()
    }

    /// What a control adds to the name of the element that it is in.
    fn embedded_value(&self, id: NodeId) -> Option<String> {
        match self.html_name(id) {
            "select" => Some(self.selected_options(id).into_iter().map(|it| self.option_text(it) + " ").collect()),
            _ => self.is_text_field(id).then(|| self.control_value(id)),
        }
    }

    fn native_labels(&self, id: NodeId) -> Vec<NodeId> {
        let caption = match self.html_name(id) {
            "button" | "input" | "meter" | "output" | "progress" | "select" | "textarea" => return self.labels_of(id),
            "fieldset" => "legend",
            "figure" => "figcaption",
            "table" => "caption",
            _ => return Vec::new(),
        };
        self.children_named(id, caption).take(1).collect()
    }

    fn native_name(&self, id: NodeId) -> Option<String> {
        let name = match self.html_name(id) {
            "area" | "img" => self.attribute(id, "alt"),
            "optgroup" | "option" => return self.attribute(id, "label").map(Into::into).or(Some(self.child_text(id))),
            "input" => match self.input_type(id) {
                "button" => self.attribute(id, "value"),
                "image" => self.attribute(id, "alt"),
                "reset" => self.attribute(id, "value").or(Some("Reset")),
                "submit" => self.attribute(id, "value").or(Some("Submit")),
                _ => None,
            },
            _ => {
                let is_svg_title =
                    |&it: &NodeId| self.element(it).is_some_and(|it| !it.is_html() && &*it.name.local == "title");
                return self.text_content(self.children(id).find(is_svg_title)?);
            }
        };
        name.map(Into::into)
    }

    fn content_name(&self, id: NodeId, naming: Naming) -> String {
        let part = |child| {
            let display = self.is_element(child).then(|| self.computed_value(child, "", "display")).flatten();
            let stands_apart = self.html_name(child) == "br" || display.is_some_and(|it| it != "inline");
            let text = self.name_part(child, naming);
            if stands_apart { format!(" {text} ") } else { text }
        };
        self.flat_children(id).into_iter().map(part).collect()
    }
}
