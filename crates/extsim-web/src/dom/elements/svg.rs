//! The interfaces of SVG elements. Their geometry is not simulated.

use super::{Table, common};
use crate::dom::element::{ELEMENT, reflect, set_reflected};
use crate::dom::native::{Part, part};
use crate::dom::{Agent, read};
use crate::surface;
use extsim_dom::{Dom, NodeId, ns};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

const fn svg(name: &'static str, parent: &'static Interface) -> Interface {
    Interface::new(name).parent(parent).finish(surface::complete)
}

pub static SVG_ELEMENT: Interface = svg("SVGElement", &ELEMENT)
    .members(&[
        Member::getter("className", |call| part(call, &ANIMATED_STRING, "class")),
        Member::getter("ownerSVGElement", |call| read(call, |dom, node| enclosing(dom, node, &["svg"]))),
        Member::getter("viewportElement", |call| read(call, |dom, it| enclosing(dom, it, &["image", "svg", "symbol"]))),
    ])
    .mixins(common::FOREIGN);

static ANIMATION: Interface = svg("SVGAnimationElement", &SVG_ELEMENT);
static COMPONENT_TRANSFER_FUNCTION: Interface = svg("SVGComponentTransferFunctionElement", &SVG_ELEMENT);
static GEOMETRY: Interface = svg("SVGGeometryElement", &GRAPHICS);
static GRADIENT: Interface = svg("SVGGradientElement", &SVG_ELEMENT).members(HREF);
static GRAPHICS: Interface = svg("SVGGraphicsElement", &SVG_ELEMENT);
static TEXT_CONTENT: Interface = svg("SVGTextContentElement", &GRAPHICS);
static TEXT_POSITIONING: Interface = svg("SVGTextPositioningElement", &TEXT_CONTENT);

pub static TABLE: &Table = &[
    ("", &SVG_ELEMENT),
    ("", &ANIMATION),
    ("", &COMPONENT_TRANSFER_FUNCTION),
    ("", &GEOMETRY),
    ("", &GRADIENT),
    ("", &GRAPHICS),
    ("", &TEXT_CONTENT),
    ("", &TEXT_POSITIONING),
    ("a", &svg("SVGAElement", &GRAPHICS).members(HREF)),
    ("animate", &svg("SVGAnimateElement", &ANIMATION)),
    ("animateMotion", &svg("SVGAnimateMotionElement", &ANIMATION)),
    ("animateTransform", &svg("SVGAnimateTransformElement", &ANIMATION)),
    ("circle", &svg("SVGCircleElement", &GEOMETRY)),
    ("clipPath", &svg("SVGClipPathElement", &SVG_ELEMENT)),
    ("defs", &svg("SVGDefsElement", &GRAPHICS)),
    ("desc", &svg("SVGDescElement", &SVG_ELEMENT)),
    ("ellipse", &svg("SVGEllipseElement", &GEOMETRY)),
    ("feBlend", &svg("SVGFEBlendElement", &SVG_ELEMENT)),
    ("feColorMatrix", &svg("SVGFEColorMatrixElement", &SVG_ELEMENT)),
    ("feComponentTransfer", &svg("SVGFEComponentTransferElement", &SVG_ELEMENT)),
    ("feComposite", &svg("SVGFECompositeElement", &SVG_ELEMENT)),
    ("feConvolveMatrix", &svg("SVGFEConvolveMatrixElement", &SVG_ELEMENT)),
    ("feDiffuseLighting", &svg("SVGFEDiffuseLightingElement", &SVG_ELEMENT)),
    ("feDisplacementMap", &svg("SVGFEDisplacementMapElement", &SVG_ELEMENT)),
    ("feDistantLight", &svg("SVGFEDistantLightElement", &SVG_ELEMENT)),
    ("feDropShadow", &svg("SVGFEDropShadowElement", &SVG_ELEMENT)),
    ("feFlood", &svg("SVGFEFloodElement", &SVG_ELEMENT)),
    ("feFuncA", &svg("SVGFEFuncAElement", &COMPONENT_TRANSFER_FUNCTION)),
    ("feFuncB", &svg("SVGFEFuncBElement", &COMPONENT_TRANSFER_FUNCTION)),
    ("feFuncG", &svg("SVGFEFuncGElement", &COMPONENT_TRANSFER_FUNCTION)),
    ("feFuncR", &svg("SVGFEFuncRElement", &COMPONENT_TRANSFER_FUNCTION)),
    ("feGaussianBlur", &svg("SVGFEGaussianBlurElement", &SVG_ELEMENT)),
    ("feImage", &svg("SVGFEImageElement", &SVG_ELEMENT).members(HREF)),
    ("feMerge", &svg("SVGFEMergeElement", &SVG_ELEMENT)),
    ("feMergeNode", &svg("SVGFEMergeNodeElement", &SVG_ELEMENT)),
    ("feMorphology", &svg("SVGFEMorphologyElement", &SVG_ELEMENT)),
    ("feOffset", &svg("SVGFEOffsetElement", &SVG_ELEMENT)),
    ("fePointLight", &svg("SVGFEPointLightElement", &SVG_ELEMENT)),
    ("feSpecularLighting", &svg("SVGFESpecularLightingElement", &SVG_ELEMENT)),
    ("feSpotLight", &svg("SVGFESpotLightElement", &SVG_ELEMENT)),
    ("feTile", &svg("SVGFETileElement", &SVG_ELEMENT)),
    ("feTurbulence", &svg("SVGFETurbulenceElement", &SVG_ELEMENT)),
    ("filter", &svg("SVGFilterElement", &SVG_ELEMENT).members(HREF)),
    ("foreignObject", &svg("SVGForeignObjectElement", &GRAPHICS)),
    ("g", &svg("SVGGElement", &GRAPHICS)),
    ("image", &svg("SVGImageElement", &GRAPHICS).members(HREF)),
    ("line", &svg("SVGLineElement", &GEOMETRY)),
    ("linearGradient", &svg("SVGLinearGradientElement", &GRADIENT)),
    ("mpath", &svg("SVGMPathElement", &SVG_ELEMENT).members(HREF)),
    ("marker", &svg("SVGMarkerElement", &SVG_ELEMENT)),
    ("mask", &svg("SVGMaskElement", &SVG_ELEMENT)),
    ("metadata", &svg("SVGMetadataElement", &SVG_ELEMENT)),
    ("path", &svg("SVGPathElement", &GEOMETRY)),
    ("pattern", &svg("SVGPatternElement", &SVG_ELEMENT).members(HREF)),
    ("polygon", &svg("SVGPolygonElement", &GEOMETRY)),
    ("polyline", &svg("SVGPolylineElement", &GEOMETRY)),
    ("radialGradient", &svg("SVGRadialGradientElement", &GRADIENT)),
    ("rect", &svg("SVGRectElement", &GEOMETRY)),
    ("svg", &svg("SVGSVGElement", &GRAPHICS)),
    ("script", &svg("SVGScriptElement", &SVG_ELEMENT).members(HREF)),
    ("set", &svg("SVGSetElement", &ANIMATION)),
    ("stop", &svg("SVGStopElement", &SVG_ELEMENT)),
    ("style", &svg("SVGStyleElement", &SVG_ELEMENT)),
    ("switch", &svg("SVGSwitchElement", &GRAPHICS)),
    ("symbol", &svg("SVGSymbolElement", &GRAPHICS)),
    ("tspan", &svg("SVGTSpanElement", &TEXT_POSITIONING)),
    ("text", &svg("SVGTextElement", &TEXT_POSITIONING)),
    ("textPath", &svg("SVGTextPathElement", &TEXT_CONTENT).members(HREF)),
    ("title", &svg("SVGTitleElement", &SVG_ELEMENT)),
    ("use", &svg("SVGUseElement", &GRAPHICS).members(HREF)),
    ("view", &svg("SVGViewElement", &SVG_ELEMENT)),
];

const HREF: &[Member] = &[Member::getter("href", |call| part(call, &ANIMATED_STRING, "href"))];

pub static ANIMATED_STRING: Interface = Interface::new("SVGAnimatedString").members(&[
    Member::getter("animVal", value),
    Member::accessor("baseVal", value, |call| set_reflected(call, call.this_as::<Part>()?.attribute)),
]);

fn value<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (part, agent) = (call.this_as::<Part>()?, Agent::of(call.ctx()));
    let dom = agent.dom();
    match dom.attribute_ns(part.node, &ns!(xlink), part.attribute) {
        Some(legacy) if !dom.has_attribute(part.node, part.attribute) => call.returns(&legacy.value),
        _ => reflect(call, part.attribute),
    }
}

fn enclosing(dom: &Dom, node: NodeId, names: &[&str]) -> Option<NodeId> {
    let is_wanted = |it: &extsim_dom::Element| it.name.ns == ns!(svg) && names.contains(&&*it.name.local);
    dom.composed_lineage(node).skip(1).find(|&ancestor| dom.element(ancestor).is_some_and(is_wanted))
}
