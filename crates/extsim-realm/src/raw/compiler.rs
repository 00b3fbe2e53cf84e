//! Compiles in a runtime of its own, so a realm needs no compiler, and a cache hit changes nothing that it can see.

use super::{c_string, module, own, ptr, stack, wrap};
use crate::builtins::regexp;
use crate::columns::Columns;
use rquickjs::{Ctx, Result, Value, qjs};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Script,
    /// A script whose functions show no source, as native ones.
    Chunk,
    Module,
}

/// One `import` of a module.
pub(crate) struct Request {
    pub specifier: String,
    /// Its `type` attribute.
    pub kind: Option<String>,
}

/// Only [`compile`] makes one: QuickJS trusts the bytecode that it reads.
pub(crate) struct Bytecode {
    bytes: Vec<u8>,
    pub requests: Vec<Request>,
    pub top_level_await: bool,
    pub mentions_regexp_statics: bool,
    pub columns: Arc<Columns>,
}

impl Bytecode {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn read<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let flags = qjs::JS_READ_OBJ_BYTECODE as c_int;
        unsafe { own(ctx, qjs::JS_ReadObject(ptr(ctx), self.bytes.as_ptr(), self.bytes.len() as _, flags)) }
    }

    pub fn run<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        unsafe { own(ctx, qjs::JS_EvalFunction(ptr(ctx), super::give(&self.read(ctx)?))) }
    }
}

/// Why a source does not compile.
#[derive(Default)]
pub(crate) struct Refusal {
    pub message: String,
    pub stack: String,
}

pub(crate) fn compile(url: &str, source: &str, goal: Goal) -> std::result::Result<Bytecode, Refusal> {
    let context = rquickjs::Runtime::new().and_then(|runtime| rquickjs::Context::full(&runtime));
    let context = context.expect("there is memory for a compiler");
    let (mut requests, mut result) = (Vec::<Request>::new(), Err(Refusal::default()));
    unsafe {
        let runtime = context.get_runtime_ptr();
        qjs::JS_SetModuleLoaderFunc2(runtime, None, Some(empty_module), None, (&raw mut requests).cast());
        qjs::JS_SetModuleNormalizeFunc2(runtime, Some(record_request));
        stack::run_on_new(&mut || {
            stack::start_here(runtime);
            let ctx = Ctx::from_raw(context.as_raw());
            result = write(&ctx, url, source, goal).ok_or_else(|| {
                let error = ctx.catch().into_object();
                let part = |name| super::to_string(&error.as_ref()?.get(name).ok()?).ok();
                Refusal { message: part("message").unwrap_or_default(), stack: part("stack").unwrap_or_default() }
            });
        });
    }
    result.map(|bytes| {
        let top_level_await = goal == Goal::Module && has_top_level_await(&bytes) == Some(true);
        let mentions_regexp_statics = goal != Goal::Chunk && regexp::mentions_statics(source);
        Bytecode { bytes, requests, top_level_await, mentions_regexp_statics, columns: Arc::new(Columns::of(source)) }
    })
}

fn write(ctx: &Ctx<'_>, url: &str, source: &str, goal: Goal) -> Option<Vec<u8>> {
    let kind = if goal == Goal::Module { qjs::JS_EVAL_TYPE_MODULE } else { qjs::JS_EVAL_TYPE_GLOBAL };
    let flags = (kind | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as c_int;
    // The parser reads one byte past the end.
    let (text, url, mut length) = (format!("{source}\0"), c_string(url), 0);
    unsafe {
        let code =
            own(ctx, qjs::JS_Eval(ptr(ctx), text.as_ptr().cast(), source.len() as _, url.as_ptr(), flags)).ok()?;
        let flags = qjs::JS_WRITE_OBJ_BYTECODE | if goal == Goal::Chunk { qjs::JS_WRITE_OBJ_STRIP_SOURCE } else { 0 };
        let start = qjs::JS_WriteObject(ptr(ctx), &raw mut length, code.as_raw(), flags as c_int);
        let bytes = (!start.is_null()).then(|| std::slice::from_raw_parts(start, length as usize).to_vec());
        qjs::js_free(ptr(ctx), start.cast());
        bytes
    }
}

unsafe extern "C" fn record_request(
    ctx: *mut qjs::JSContext,
    _referrer: *const c_char,
    specifier: *const c_char,
    attributes: qjs::JSValue,
    requests: *mut c_void,
) -> *mut c_char {
    unsafe {
        let kind = module::type_attribute(&wrap(ctx), attributes);
        let specifier = CStr::from_ptr(specifier).to_string_lossy().into_owned();
        (*requests.cast::<Vec<Request>>()).push(Request { specifier, kind });
        qjs::js_strdup(ctx, c"".as_ptr())
    }
}

unsafe extern "C" fn empty_module(
    ctx: *mut qjs::JSContext,
    name: *const c_char,
    _: *mut c_void,
    _attributes: qjs::JSValue,
) -> *mut qjs::JSModuleDef {
    unsafe { qjs::JS_NewCModule(ctx, name, None) }
}

/// QuickJS tells this only in what `JS_WriteModule` writes: after the atoms, and the tables of imports and exports.
fn has_top_level_await(bytecode: &[u8]) -> Option<bool> {
    const VERSION_AND_CHECKSUM: usize = 5;
    let mut reader = Reader(bytecode.get(VERSION_AND_CHECKSUM..)?);
    for _atom in 0..reader.number()? {
        match reader.byte()? {
            0xC0.. => reader.skip(1)?,
            0x80.. => {}
            _ => {
                let length_and_width = reader.number()?;
                reader.0 = reader.0.get((length_and_width >> 1) << (length_and_width & 1)..)?;
            }
        }
    }
    reader.skip(2)?; // The tag and the name.
    reader.table(1)?; // Requests.
    for _export in 0..reader.number()? {
        let is_local = reader.byte()? == 0;
        reader.skip(if is_local { 2 } else { 3 })?;
    }
    reader.table(1)?; // Star exports.
    reader.table(3)?; // Imports.
    Some(reader.byte()? != 0)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// LEB128.
    fn number(&mut self) -> Option<usize> {
        let byte = usize::from(self.byte()?);
        Some(if byte < 0x80 { byte } else { byte & 0x7F | self.number()? << 7 })
    }

    fn skip(&mut self, numbers: usize) -> Option<()> {
        (0..numbers).try_for_each(|_| self.number().map(drop))
    }

    fn table(&mut self, columns: usize) -> Option<()> {
        let rows = self.number()?;
        self.skip(rows * columns)
    }
}
