//! Which interface each element has.

use super::dataset::DOM_STRING_MAP;
use super::element::ELEMENT;
use super::native::part;
use super::read;
use crate::interaction::{CLICK, FOCUSABLE};
use crate::surface;
use extsim_dom::{Element, ns};
use extsim_realm::{Interface, Member};

pub static CLASSES: &[&Interface] = &[&HTML_ELEMENT, &HTML_TEMPLATE_ELEMENT, &SVG_ELEMENT];

const HTML_OR_SVG: &[Member] = &[Member::getter("dataset", |call| part(call, &DOM_STRING_MAP, ""))];

pub static HTML_ELEMENT: Interface = Interface::new("HTMLElement")
    .constructor(0, super::custom::construct)
    .parent(&ELEMENT)
    .mixins(&[HTML_OR_SVG, FOCUSABLE, &[CLICK]])
    .finish(surface::complete);

pub static SVG_ELEMENT: Interface =
    Interface::new("SVGElement").parent(&ELEMENT).mixins(&[HTML_OR_SVG, FOCUSABLE]).finish(surface::complete);

static HTML_TEMPLATE_ELEMENT: Interface = Interface::new("HTMLTemplateElement")
    .parent(&HTML_ELEMENT)
    .members(&[Member::getter("content", |call| read(call, |dom, node| dom.element(node)?.template_contents()))]);

pub fn interface_of(element: &Element) -> &'static Interface {
    match element.name.ns {
        ns!(html) if &*element.name.local == "template" => &HTML_TEMPLATE_ELEMENT,
        ns!(html) if &*element.name.local == "slot" => &super::slot::HTML_SLOT_ELEMENT,
        ns!(html) => &HTML_ELEMENT,
        ns!(svg) => &SVG_ELEMENT,
        _ => &ELEMENT,
    }
}
