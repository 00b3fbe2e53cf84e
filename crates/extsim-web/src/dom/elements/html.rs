//! The table of HTML elements, with the interfaces that do little but reflect attributes.

use super::reflect::{flag, integer, keyword, nullable_keyword, set_text, text, tokens, url, url_text};
use super::{HTML_ELEMENT, Table, controls, form, html, image, layers, media, select, table};
use crate::dom::collections::{self, HTML_COLLECTION};
use crate::dom::{read, slot, update};
use extsim_dom::Dom;
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

const WITHOUT_OWN_INTERFACE: &str = "abbr acronym address article aside b basefont bdi bdo big center cite code dd dfn \
    dt em figcaption figure footer header hgroup i kbd main mark nav nobr noembed noframes noscript plaintext rb rp rt \
    rtc ruby s samp search section small strike strong sub summary sup tt u var wbr";

#[rustfmt::skip]
pub static TABLE: &Table = &[
    (WITHOUT_OWN_INTERFACE, &HTML_ELEMENT),
    ("", &UNKNOWN),
    ("", &media::MEDIA),
    ("audio", &media::AUDIO),
    ("button", &controls::BUTTON),
    ("datalist", &select::DATA_LIST),
    ("details", &layers::DETAILS),
    ("dialog", &layers::DIALOG),
    ("fieldset", &controls::FIELD_SET),
    ("form", &form::HTML_FORM_ELEMENT),
    ("iframe", &HTML_IFRAME_ELEMENT),
    ("img", &image::IMAGE),
    ("input", &controls::INPUT),
    ("label", &controls::LABEL),
    ("legend", &controls::LEGEND),
    ("link", &HTML_LINK_ELEMENT),
    ("meter", &controls::METER),
    ("object", &controls::OBJECT),
    ("optgroup", &select::GROUP),
    ("option", &select::OPTION),
    ("output", &controls::OUTPUT),
    ("progress", &controls::PROGRESS),
    ("script", &HTML_SCRIPT_ELEMENT),
    ("select", &select::SELECT),
    ("slot", &slot::HTML_SLOT_ELEMENT),
    ("style", &HTML_STYLE_ELEMENT),
    ("table", &table::TABLE),
    ("tbody tfoot thead", &table::SECTION),
    ("td th", &table::CELL),
    ("textarea", &controls::TEXT_AREA),
    ("tr", &table::ROW),
    ("video", &media::VIDEO),
    ("a", &html("HTMLAnchorElement", &[
        text("charset"), text("hreflang"), text("name"), text("rev"), text("type"), TEXT_CONTENT,
    ]).mixins(HYPERLINK)),
    ("area", &html("HTMLAreaElement", &[text("alt"), flag("noHref")]).mixins(HYPERLINK)),
    ("base", &html("HTMLBaseElement", &[BASE_HREF, text("target")])),
    ("blockquote q", &html("HTMLQuoteElement", &[url("cite")])),
    ("body", &html("HTMLBodyElement", &[
        text("aLink"), text("background"), text("bgColor"), text("link"), text("text"), text("vLink"),
    ])),
    ("br", &html("HTMLBRElement", &[text("clear")])),
    ("canvas", &html("HTMLCanvasElement", &[integer("height"), integer("width")])),
    ("caption", &html("HTMLTableCaptionElement", &[text("align")])),
    ("col colgroup", &html("HTMLTableColElement", &[
        text("align"), text("ch"), text("chOff"), integer("span"), text("vAlign"), text("width"),
    ])),
    ("data", &html("HTMLDataElement", &[text("value")])),
    ("del ins", &html("HTMLModElement", &[url("cite"), text("dateTime")])),
    ("dir", &html("HTMLDirectoryElement", &[flag("compact")])),
    ("div", &html("HTMLDivElement", &[text("align")])),
    ("dl", &html("HTMLDListElement", &[flag("compact")])),
    ("embed", &html("HTMLEmbedElement", &[
        text("align"), text("height"), text("name"), url("src"), text("type"), text("width"),
    ])),
    ("font", &html("HTMLFontElement", &[text("color"), text("face"), text("size")])),
    ("frame", &html("HTMLFrameElement", &[
        text("frameBorder"), url("longDesc"), text("marginHeight"), text("marginWidth"), text("name"), flag("noResize"),
        text("scrolling"), url("src"),
    ]).mixins(&[crate::page::frames::OF_FRAME_ELEMENT])),
    ("frameset", &html("HTMLFrameSetElement", &[text("cols"), text("rows")])),
    ("h1 h2 h3 h4 h5 h6", &html("HTMLHeadingElement", &[text("align")])),
    ("head", &html("HTMLHeadElement", &[])),
    ("hr", &html("HTMLHRElement", &[text("align"), text("color"), flag("noShade"), text("size"), text("width")])),
    ("html", &html("HTMLHtmlElement", &[text("version")])),
    ("li", &html("HTMLLIElement", &[text("type"), integer("value")])),
    ("listing pre xmp", &html("HTMLPreElement", &[integer("width")])),
    ("map", &html("HTMLMapElement", &[AREAS, text("name")])),
    ("marquee", &html("HTMLMarqueeElement", &[
        text("behavior"), text("bgColor"), text("direction"), text("height"), integer("hspace"), flag("trueSpeed"),
        integer("vspace"), text("width"),
    ])),
    ("menu", &html("HTMLMenuElement", &[flag("compact")])),
    ("meta", &html("HTMLMetaElement", &[
        text("content"), text("httpEquiv"), text("media"), text("name"), text("scheme"),
    ])),
    ("ol", &html("HTMLOListElement", &[flag("compact"), flag("reversed"), integer("start"), text("type")])),
    ("p", &html("HTMLParagraphElement", &[text("align")])),
    ("param", &html("HTMLParamElement", &[text("name"), text("type"), text("value"), text("valueType")])),
    ("picture", &html("HTMLPictureElement", &[])),
    ("selectedcontent", &html("HTMLSelectedContentElement", &[])),
    ("source", &html("HTMLSourceElement", &[
        integer("height"), text("media"), text("sizes"), url("src"), text("srcset"), text("type"), integer("width"),
    ])),
    ("span", &html("HTMLSpanElement", &[])),
    ("template", &html("HTMLTemplateElement", &[
        CONTENT, flag("shadowRootClonable"), flag("shadowRootDelegatesFocus"), keyword("shadowRootMode"),
        flag("shadowRootSerializable"),
    ])),
    ("time", &html("HTMLTimeElement", &[text("dateTime")])),
    ("title", &html("HTMLTitleElement", &[CHILD_TEXT])),
    ("track", &html("HTMLTrackElement", &[
        flag("default"), keyword("kind"), text("label"), url("src"), text("srclang"),
    ])),
    ("ul", &html("HTMLUListElement", &[flag("compact"), text("type")])),
];

pub static UNKNOWN: Interface = Interface::new("HTMLUnknownElement").parent(&HTML_ELEMENT);

#[rustfmt::skip]
pub static HTML_IFRAME_ELEMENT: Interface = html("HTMLIFrameElement", &[
    text("align"), text("allow"), flag("allowFullscreen"), flag("credentialless"), text("csp"), text("frameBorder"),
    text("height"), keyword("loading"), url("longDesc"), text("marginHeight"), text("marginWidth"), text("name"),
    keyword("referrerPolicy"), tokens("sandbox"), text("scrolling"), url("src"), text("srcdoc"), text("width"),
]).mixins(&[crate::page::frames::OF_FRAME_ELEMENT]);

#[rustfmt::skip]
pub static HTML_LINK_ELEMENT: Interface = html("HTMLLinkElement", &[
    crate::style::SHEET_OF_OWNER,
    keyword("as"), tokens("blocking"), text("charset"), nullable_keyword("crossOrigin"), flag("disabled"),
    keyword("fetchPriority"), url("href"), text("hreflang"), text("imageSizes"), text("imageSrcset"), text("integrity"),
    text("media"), keyword("referrerPolicy"), text("rel"), tokens("relList"), text("rev"), tokens("sizes"),
    text("target"), text("type"),
]);

#[rustfmt::skip]
pub static HTML_SCRIPT_ELEMENT: Interface = html("HTMLScriptElement", &[
    tokens("blocking"), text("charset"), nullable_keyword("crossOrigin"), flag("defer"), text("event"),
    keyword("fetchPriority"), text("htmlFor"), text("integrity"), flag("noModule"), keyword("referrerPolicy"),
    url("src"), text("type"), flag("async"), CHILD_TEXT,
    Member::accessor("textContent", |call| read(call, Dom::text_content), set_text_content),
]);

#[rustfmt::skip]
pub static HTML_STYLE_ELEMENT: Interface = html("HTMLStyleElement", &[
    crate::style::SHEET_OF_OWNER,
    tokens("blocking"), text("media"), text("type"),
]);

#[rustfmt::skip]
const HYPERLINK: &[&[Member]] = &[crate::url::PARTS, &[
    text("coords"), text("download"), url("href"), text("ping"), keyword("referrerPolicy"), text("rel"),
    tokens("relList"), text("shape"), text("target"),
    Member::method("toString", 0, |call| read(call, |dom, link| url_text(dom, link, "href"))),
]];

const TEXT_CONTENT: Member = Member::accessor("text", |call| read(call, Dom::text_content), set_text_content);
const CHILD_TEXT: Member = Member::accessor("text", |call| read(call, Dom::child_text), set_text_content);
const CONTENT: Member = Member::getter("content", |call| read(call, |dom, it| dom.element(it)?.template_contents()));

const AREAS: Member = Member::getter("areas", |call| {
    collections::own(call, &HTML_COLLECTION, "areas", |dom, map| dom.descendants_named(map, "area").collect())
});

/// It is relative to the document, and not to itself.
const BASE_HREF: Member = Member::accessor(
    "href",
    |call| {
        read(call, |dom, base| {
            let written = dom.attribute(base, "href").unwrap_or_default();
            dom.document(base).url.join(written).map_or_else(|_| written.into(), String::from)
        })
    },
    set_text,
);

pub fn set_text_content<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let text = call.string(0)?;
    update(call, |dom, element| dom.set_text_content(element, &text))
}
