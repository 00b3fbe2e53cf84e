//! `DataTransfer`: what a drag or the clipboard carries.

use crate::dom::{same_object, spreadable};
use crate::exception::dom_exception;
use crate::fetch::{Blob, FILE};
use crate::{TaskSource, call_and_report, queue_task};
use extsim_browser::web::clipboard::Clipboard;
use extsim_realm::{Call, Host, Interface, Kept, Member, Properties};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

#[derive(Clone)]
enum Item {
    Text { format: String, text: String },
    File(Rc<Blob>),
}

/// The payload of a transfer, and of its lists of items and files.
#[derive(Default)]
pub struct Transferred(RefCell<Vec<Item>>);

impl Transferred {
    pub fn of(clipboard: Clipboard) -> Transferred {
        Transferred(RefCell::new(clipboard.0.into_iter().map(|(format, text)| Item::Text { format, text }).collect()))
    }

    /// What the clipboard takes of it.
    pub fn texts(&self) -> Clipboard {
        let mut clipboard = Clipboard::default();
        for item in self.0.borrow().iter() {
            if let Item::Text { format, text } = item {
                clipboard.0.push((format.clone(), text.clone()));
            }
        }
        clipboard
    }
}

pub static DATA_TRANSFER: Interface =
    Interface::new("DataTransfer").constructor(0, |call| call.construct(Rc::new(Transferred::default()))).members(&[
        // Only during a user's drag can these two be set.
        Member::accessor("dropEffect", |call| call.returns("none"), |call| call.undefined()),
        Member::accessor("effectAllowed", |call| call.returns("none"), |call| call.undefined()),
        Member::getter("files", |call| list(call, &FILE_LIST)),
        Member::getter("items", |call| list(call, &ITEM_LIST)),
        Member::getter("types", types),
        Member::method("clearData", 0, |call| {
            let format = call.optional_string(0)?.map(|it| normal(&it));
            change(call, |all| {
                all.retain(|it| it.format().is_none_or(|own| format.as_ref().is_some_and(|it| it != own)))
            })
        }),
        Member::method("getData", 1, get_data),
        Member::method("setData", 2, |call| {
            let (format, text) = (normal(&call.string(0)?), call.string(1)?);
            change(call, |all| {
                all.retain(|it| it.format() != Some(&format));
                all.push(Item::Text { format, text });
            })
        }),
        Member::method("setDragImage", 3, |call| call.undefined()),
    ]);

pub static ITEM_LIST: Interface = Interface::new("DataTransferItemList")
    .members(&[
        Member::getter("length", |call| call.returns(items(call)?.len())),
        Member::method("add", 1, add),
        Member::method("clear", 0, |call| change(call, Vec::clear)),
        Member::method("remove", 1, |call| {
            let index = call.int32(0)? as usize;
            change(call, |all| drop((index < all.len()).then(|| all.remove(index))))
        }),
    ])
    .properties(&Properties::indexed(
        |call| items(call)?.get(call.int32(0)? as usize).map_or_else(|| call.undefined(), |it| wrap(call.ctx(), it)),
        |call| call.returns((0..items(call)?.len()).collect::<Vec<_>>()),
    ))
    .finish(spreadable);

pub static ITEM: Interface = Interface::new("DataTransferItem").members(&[
    Member::getter("kind", |call| call.returns(call.this_as::<Item>()?.format().map_or("file", |_| "string"))),
    Member::getter("type", |call| match &*call.this_as::<Item>()? {
        Item::Text { format, .. } => call.returns(format),
        Item::File(file) => call.returns(file.mime_type()),
    }),
    Member::method("getAsFile", 0, |call| call.this_as::<Item>()?.file(call.ctx()).unwrap_or_else(|| call.null())),
    Member::method("getAsString", 1, get_as_string),
]);

pub static FILE_LIST: Interface = Interface::new("FileList")
    .members(&[
        Member::getter("length", |call| call.returns(files(call)?.len())),
        Member::method("item", 1, |call| file_at(call)?.map_or_else(|| call.null(), Ok)),
    ])
    .properties(&Properties::indexed(
        |call| file_at(call)?.map_or_else(|| call.undefined(), Ok),
        |call| call.returns((0..files(call)?.len()).collect::<Vec<_>>()),
    ))
    .finish(spreadable);

impl Item {
    fn format(&self) -> Option<&String> {
        if let Item::Text { format, .. } = self { Some(format) } else { None }
    }

    fn file<'js>(&self, ctx: &Ctx<'js>) -> Option<Result<Value<'js>>> {
        if let Item::File(file) = self { Some(FILE.create(ctx, file.clone()).map(Into::into)) } else { None }
    }
}

fn normal(format: &str) -> String {
    match format.trim().to_ascii_lowercase() {
        it if it == "text" || it.starts_with("text/plain;") => "text/plain".into(),
        it if it == "url" => "text/uri-list".into(),
        it => it,
    }
}

fn items(call: &Call<'_>) -> Result<Vec<Item>> {
    Ok(call.this_as::<Transferred>()?.0.borrow().clone())
}

fn files(call: &Call<'_>) -> Result<Vec<Item>> {
    Ok(items(call)?.into_iter().filter(|it| it.format().is_none()).collect())
}

fn file_at<'js>(call: &Call<'js>) -> Result<Option<Value<'js>>> {
    files(call)?.get(call.int32(0)? as usize).and_then(|it| it.file(call.ctx())).transpose()
}

fn change<'js>(call: &Call<'js>, change: impl FnOnce(&mut Vec<Item>)) -> Result<Value<'js>> {
    change(&mut call.this_as::<Transferred>()?.0.borrow_mut());
    call.undefined()
}

fn list<'js>(call: &Call<'js>, interface: &'static Interface) -> Result<Value<'js>> {
    same_object(&call.host()?, interface.name(), || interface.create(call.ctx(), call.this_as::<Transferred>()?))
}

fn wrap<'js>(ctx: &Ctx<'js>, item: &Item) -> Result<Value<'js>> {
    ITEM.create(ctx, Rc::new(item.clone())).map(Into::into)
}

fn types<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (all, has_files) = (items(call)?, !files(call)?.is_empty());
    let formats = all.iter().filter_map(|it| it.format().map(String::as_str));
    call.returns(formats.chain(has_files.then_some("Files")).collect::<Vec<_>>())
}

fn get_data<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (given, all) = (call.string(0)?, items(call)?);
    let Some(Item::Text { text, .. }) = all.iter().find(|it| it.format() == Some(&normal(&given))) else {
        return call.returns("");
    };
    let first_url = || text.lines().find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    call.returns(if given.eq_ignore_ascii_case("url") { first_url() } else { text })
}

fn add<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let item = match call.args().len() {
        1 => Item::File(call.instance(0, &FILE)?.payload().expect("a file has a blob")),
        _ => Item::Text { text: call.string(0)?, format: call.string(1)?.to_ascii_lowercase() },
    };
    let known = items(call)?;
    if let Some(format) = item.format().filter(|&format| known.iter().any(|it| it.format() == Some(format))) {
        let message = call.failed(&format!("An item already exists for type '{format}'."));
        return Err(dom_exception(call.ctx(), "NotSupportedError", &message));
    }
    change(call, |all| all.push(item.clone()))?;
    wrap(call.ctx(), &item)
}

fn get_as_string<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if let (Item::Text { text, .. }, false) = (&*call.this_as::<Item>()?, call.arg(0).is_null()) {
        let (callback, text) = (Kept::new(call.ctx(), call.callback(0)?), text.clone());
        queue_task(call.ctx(), TaskSource::Scope, Duration::ZERO, move |ctx| {
            call_and_report(&callback.get(ctx)?, Value::new_undefined(ctx.clone()), vec![text.into_js(ctx)?]);
            Ok(())
        });
    }
    call.undefined()
}

/// The files of an `<input type=file>`, in which the user never picks any.
pub fn empty_file_list<'js>(ctx: &Ctx<'js>) -> Result<Host<'js>> {
    FILE_LIST.create(ctx, Rc::new(Transferred::default()))
}
