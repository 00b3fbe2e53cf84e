//! Nodes as HTML.

use crate::{Data, Dom, NodeId, QualName, names, ns};
use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use std::io;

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
        self.serialize(Some(id), self.serialized_children(id))
    }

    pub fn outer_html(&self, id: NodeId) -> String {
        self.serialize(self.parent(id), vec![Step::Open(id)])
    }

    /// Last first, for a stack.
    fn serialized_children(&self, id: NodeId) -> Vec<Step> {
        let parent = self.element(id).and_then(|it| it.template_contents).unwrap_or(id);
        std::iter::successors(self.last_child(parent), |&it| self.previous_sibling(it)).map(Step::Open).collect()
    }

    fn serialize(&self, parent: Option<NodeId>, mut steps: Vec<Step>) -> String {
        let parent_name = parent.and_then(|it| self.element(it)).filter(|it| it.is_html()).map(|it| it.name.clone());
        let options = SerializeOpts {
            scripting_enabled: parent.is_none_or(|parent| self.document(parent).runs_scripts),
            traversal_scope: TraversalScope::ChildrenOnly(parent_name),
            ..Default::default()
        };
        let mut output = HtmlSerializer::new(Vec::new(), options);
        while let Some(step) = steps.pop() {
            self.write(step, &mut output, &mut steps).expect("writing to memory succeeds");
        }
        String::from_utf8(output.writer).expect("the serializer writes UTF-8")
    }

    fn write(&self, step: Step, output: &mut HtmlSerializer<Vec<u8>>, steps: &mut Vec<Step>) -> io::Result<()> {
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
                steps.extend(self.serialized_children(id));
                output.start_elem(name, attributes.iter().map(|(name, value)| (name, *value)))
            }
            Data::Text(text) | Data::CData(text) => output.write_text(text),
            Data::Comment(text) => output.write_comment(text),
            Data::Doctype { name, .. } => output.write_doctype(name),
            Data::Instruction { target, data } => output.write_processing_instruction(target, data),
            _ => {
                steps.extend(self.serialized_children(id));
                Ok(())
            }
        }
    }
}
