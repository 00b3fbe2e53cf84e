//! Nodes as HTML.

use crate::{Data, Dom, NodeId, QualName, names, ns};
use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use std::io;

type Shows<'a> = &'a dyn Fn(NodeId) -> bool;

enum Step {
    Open(NodeId),
    Close(QualName),
}

/// html5ever writes no prefix for an element, and for an attribute only the few that it knows.
fn spelled(name: &QualName, namespace: crate::Namespace) -> QualName {
    QualName::new(None, namespace, names::qualified(name).into())
}

impl Dom {
    pub fn inner_html(&self, id: NodeId) -> String {
        self.html_with_shadows(id, &|_| false)
    }

    /// As `getHTML`: the shadow roots that pass the test are written as templates.
    pub fn html_with_shadows(&self, id: NodeId, shows: Shows) -> String {
        self.serialize(Some(id), self.serialized_children(id, shows), shows)
    }

    pub fn outer_html(&self, id: NodeId) -> String {
        self.serialize(self.parent(id), vec![Step::Open(id)], &|_| false)
    }

    /// Last first, for a stack.
    fn serialized_children(&self, id: NodeId, shows: Shows) -> Vec<Step> {
        let parent = self.element(id).and_then(|it| it.template_contents).unwrap_or(id);
        let children = std::iter::successors(self.last_child(parent), |&it| self.previous_sibling(it));
        children.chain(self.shadow_root(id).filter(|&root| shows(root))).map(Step::Open).collect()
    }

    fn serialize(&self, parent: Option<NodeId>, mut steps: Vec<Step>, shows: Shows) -> String {
        let parent_name = parent.and_then(|it| self.element(it)).filter(|it| it.is_html()).map(|it| it.name.clone());
        let options = SerializeOpts {
            scripting_enabled: parent.is_none_or(|parent| self.document(parent).runs_scripts),
            traversal_scope: TraversalScope::ChildrenOnly(parent_name),
            ..Default::default()
        };
        let mut output = HtmlSerializer::new(Vec::new(), options);
        while let Some(step) = steps.pop() {
            self.write(step, &mut output, &mut steps, shows).expect("writing to memory succeeds");
        }
        String::from_utf8(output.writer).expect("the serializer writes UTF-8")
    }

    fn write(
        &self,
        step: Step,
        output: &mut HtmlSerializer<Vec<u8>>,
        steps: &mut Vec<Step>,
        shows: Shows,
    ) -> io::Result<()> {
        let id = match step {
            Step::Open(id) => id,
            Step::Close(name) => return output.end_elem(name),
        };
        match self.data(id) {
            Data::Element(element) => {
                let name = spelled(&element.name, element.name.ns.clone());
                let attributes: Vec<_> =
                    element.attributes.iter().map(|it| (spelled(&it.name, ns!()), &*it.value)).collect();
                steps.push(Step::Close(name.clone()));
                steps.extend(self.serialized_children(id, shows));
                output.start_elem(name, attributes.iter().map(|(name, value)| (name, *value)))
            }
            Data::ShadowRoot { shadow, .. } if shows(id) => {
                let flags = [
                    ("shadowrootdelegatesfocus", shadow.delegates_focus),
                    ("shadowrootserializable", shadow.is_serializable),
                    ("shadowrootclonable", shadow.is_clonable),
                ];
                let mut attributes =
                    vec![(names::plain("shadowrootmode"), if shadow.is_open { "open" } else { "closed" })];
                attributes.extend(flags.iter().filter(|flag| flag.1).map(|flag| (names::plain(flag.0), "")));
                steps.push(Step::Close(names::html("template")));
                steps.extend(self.serialized_children(id, shows));
                output.start_elem(names::html("template"), attributes.iter().map(|(name, value)| (name, *value)))
            }
            Data::Text(text) | Data::CData(text) => output.write_text(text),
            Data::Comment(text) => output.write_comment(text),
            Data::Doctype { name, .. } => output.write_doctype(name),
            Data::Instruction { target, data } => output.write_processing_instruction(target, data),
            _ => {
                steps.extend(self.serialized_children(id, shows));
                Ok(())
            }
        }
    }
}
