//! Nodes as XML.

use crate::{Data, Dom, Element, NodeId, names, ns};
use quick_xml::escape::partial_escape;
use std::collections::BTreeMap;
use std::rc::Rc;

const VOID_ELEMENTS: &str =
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr";

/// The namespace of each prefix that has been declared so far.
type Scope = Rc<BTreeMap<String, String>>;

enum Step {
    Open(NodeId, Scope),
    Close(String),
}

fn write_attribute(output: &mut String, name: &str, value: &str) {
    let value = partial_escape(value).replace('"', "&quot;").replace('\t', "&#9;").replace('\n', "&#10;");
    output.push_str(&format!(" {name}=\"{value}\""));
}

fn declare(output: &mut String, scope: &mut Scope, prefix: &str, namespace: &str) {
    if prefix != "xml" && scope.get(prefix).map_or("", |known| known) != namespace {
        Rc::make_mut(scope).insert(prefix.into(), namespace.into());
        write_attribute(output, format!("xmlns:{prefix}").trim_end_matches(':'), namespace);
    }
}

fn write_attributes(output: &mut String, scope: &mut Scope, element: &Element) {
    let own_prefix = element.name.prefix.as_deref().unwrap_or("");
    let declared_prefix = |name: &crate::QualName| match name.prefix {
        Some(_) if name.ns == ns!(xmlns) => Some(name.local.to_string()),
        None if &*name.local == "xmlns" => Some(String::new()),
        _ => None,
    };
    let declares_own = |it: &crate::Attribute| {
        declared_prefix(&it.name).as_deref() == Some(own_prefix) && *it.value == *element.name.ns
    };
    if !element.attributes().iter().any(declares_own) {
        declare(output, scope, own_prefix, &element.name.ns);
    }
    for attribute in element.attributes() {
        let mut name = attribute.name.clone();
        match declared_prefix(&name) {
            Some(prefix) if prefix == own_prefix && !declares_own(attribute) => continue,
            Some(prefix) => drop(Rc::make_mut(scope).insert(prefix, attribute.value.clone())),
            None if name.ns == ns!() => {}
            None => {
                let prefix = name.prefix.get_or_insert_with(|| format!("ns{}", scope.len().max(1)).into());
                if !element.attributes().iter().any(|it| declared_prefix(&it.name).as_deref() == Some(prefix)) {
                    declare(output, scope, prefix, &name.ns);
                }
            }
        }
        write_attribute(output, &names::qualified(&name), &attribute.value);
    }
}

impl Dom {
    pub fn outer_xml(&self, id: NodeId) -> String {
        let (mut output, mut steps) = (String::new(), vec![Step::Open(id, Scope::default())]);
        while let Some(step) = steps.pop() {
            match step {
                Step::Open(id, scope) => self.write_xml(id, scope, &mut output, &mut steps),
                Step::Close(name) => output.push_str(&format!("</{name}>")),
            }
        }
        output
    }

    fn write_xml(&self, id: NodeId, mut scope: Scope, output: &mut String, steps: &mut Vec<Step>) {
        let parent = self.element(id).and_then(Element::template_contents).unwrap_or(id);
        match self.data(id) {
            Data::Element(element) => {
                output.push_str(&format!("<{}", element.qualified_name()));
                write_attributes(output, &mut scope, element);
                let is_empty = self.first_child(parent).is_none();
                match element.html_name() {
                    None if is_empty => return output.push_str("/>"),
                    Some(name) if is_empty && VOID_ELEMENTS.split(' ').any(|it| it == &**name) => {
                        return output.push_str(" />");
                    }
                    _ => output.push('>'),
                }
                steps.push(Step::Close(element.qualified_name()));
            }
            Data::Text(text) => output.push_str(&partial_escape(text)),
            Data::CData(text) => output.push_str(&format!("<![CDATA[{text}]]>")),
            Data::Comment(text) => output.push_str(&format!("<!--{text}-->")),
            Data::Instruction { target, data } => output.push_str(&format!("<?{target} {data}?>")),
            Data::Doctype { name, public_id, system_id } => output.push_str(&match (&**public_id, &**system_id) {
                ("", "") => format!("<!DOCTYPE {name}>"),
                ("", _) => format!("<!DOCTYPE {name} SYSTEM \"{system_id}\">"),
                (_, "") => format!("<!DOCTYPE {name} PUBLIC \"{public_id}\">"),
                _ => format!("<!DOCTYPE {name} PUBLIC \"{public_id}\" \"{system_id}\">"),
            }),
            _ => {}
        }
        let children = std::iter::successors(self.last_child(parent), |&it| self.previous_sibling(it));
        steps.extend(children.map(|child| Step::Open(child, scope.clone())));
    }
}
