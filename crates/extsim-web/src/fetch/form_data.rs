//! `FormData`.

use super::blob::{BLOB, Blob};
use crate::idl::{Arg, charge_bytes};
use crate::pairs::{self, Pair, Pairs};
use extsim_realm::{Call, Host, Interface, Kept, Member};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub(crate) static FORM_DATA: Interface = Interface::new("FormData")
    .constructor(0, |call| match call.optional(0) {
        Some(_) => call.construct(crate::dom::elements::form_data(call)?),
        None => call.construct(Rc::new(FormData::default())),
    })
    .members(&[
        Member::method("append", 2, |call| add(call, |fields, name, field| fields.push((name, field)))),
        Member::method("delete", 1, |call| {
            let name = call.string(0)?;
            this(call)?.0.borrow_mut().retain(|(key, _)| *key != name);
            call.undefined()
        }),
        Member::method("get", 1, |call| values(call)?.into_iter().next().map_or_else(|| call.null(), Ok)),
        Member::method("getAll", 1, |call| call.returns(values(call)?)),
        Member::method("has", 1, |call| call.returns(!values(call)?.is_empty())),
        Member::method("set", 2, |call| add(call, pairs::set)),
    ])
    .finish(pairs::install::<FormData>);

static ITERATOR: Interface = pairs::iterator("FormData Iterator");

pub(super) type Fields = Vec<(String, Field)>;

pub(super) enum Field {
    Text(String),
    /// A file, and its object once it has one.
    File(Blob, OnceCell<Kept>),
}

impl Field {
    fn value<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        match self {
            Field::Text(text) => text.into_js(ctx),
            Field::File(file, object) => {
                let fresh = file.clone().into_js(ctx)?;
                object.get_or_init(|| Kept::new(ctx, fresh)).value(ctx)
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct FormData(pub(super) RefCell<Fields>);

impl FormData {
    /// The entries of a form. One with no value is a file input, with nothing chosen.
    pub fn of_controls(ctx: &Ctx<'_>, entries: Vec<(String, Option<String>)>) -> FormData {
        let no_file = || Blob::new([].into(), "application/octet-stream").named(ctx, String::new());
        let field = |value: Option<_>| value.map_or_else(|| Field::File(no_file(), OnceCell::new()), Field::Text);
        FormData(RefCell::new(entries.into_iter().map(|(name, value)| (name, field(value))).collect()))
    }

    /// As a form submits them, where a file is only its name.
    fn texts(&self) -> Vec<(String, String)> {
        let text = |field: &Field| match field {
            Field::Text(text) => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            Field::File(blob, _) => blob.file.as_ref().map(|file| file.name.clone()).unwrap_or_default(),
        };
        self.0.borrow().iter().map(|(name, field)| (name.clone(), text(field))).collect()
    }

    pub fn url_encoded(&self) -> String {
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(self.texts()).finish()
    }

    /// The content type and the body of a submission with this `enctype`.
    pub fn encode(&self, ctx: &Ctx<'_>, encoding: &str) -> Result<(String, std::sync::Arc<[u8]>)> {
        let text = match encoding {
            "multipart/form-data" => {
                return super::multipart::encode(ctx, &self.0.borrow()).map(|(body, kind)| (kind, body.into()));
            }
            "text/plain" => self.texts().iter().map(|(name, value)| format!("{name}={value}\r\n")).collect(),
            _ => self.url_encoded(),
        };
        Ok((encoding.into(), text.into_bytes().into()))
    }

    pub(super) fn create<'js>(ctx: &Ctx<'js>, fields: Fields) -> Result<Value<'js>> {
        FORM_DATA.create(ctx, Rc::new(FormData(RefCell::new(fields)))).map(Host::into_value)
    }
}

impl Pairs for FormData {
    fn interfaces() -> (&'static Interface, &'static Interface) {
        (&FORM_DATA, &ITERATOR)
    }

    fn pair<'js>(&self, ctx: &Ctx<'js>, index: usize) -> Result<Option<Pair<'js>>> {
        self.0.borrow().get(index).map(|(name, field)| Ok((name.clone(), field.value(ctx)?))).transpose()
    }
}

fn this(call: &Call<'_>) -> Result<Rc<FormData>> {
    call.this_as()
}

fn values<'js>(call: &Call<'js>) -> Result<Vec<Value<'js>>> {
    let name = call.string(0)?;
    this(call)?.0.borrow().iter().filter(|(key, _)| *key == name).map(|(_, field)| field.value(call.ctx())).collect()
}

fn add<'js>(call: &Call<'js>, insert: fn(&mut Fields, String, Field)) -> Result<Value<'js>> {
    let (ctx, name) = (call.ctx(), call.string(0)?);
    if call.args().len() > 2 {
        call.instance(1, &BLOB)?;
    }
    let field = match (Arg::of(call, 1).payload::<Blob>(), call.optional_string(2)?) {
        (None, _) => Field::Text(call.string(1)?),
        (Some(file), None) if file.file.is_some() => {
            Field::File(Blob::clone(&file), Kept::new(ctx, call.arg(1)).into())
        }
        (Some(blob), name) => Field::File(blob.named(ctx, name.unwrap_or_else(|| "blob".into())), OnceCell::new()),
    };
    let text = if let Field::Text(text) = &field { text.len() } else { 0 };
    charge_bytes(ctx, size_of::<Field>() + name.len() + text)?;
    insert(&mut this(call)?.0.borrow_mut(), name, field);
    call.undefined()
}
