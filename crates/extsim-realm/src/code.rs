//! Scripts and built-in chunks, compiled once a process.

use crate::builtins::regexp;
use crate::columns::Columns;
use crate::convert::{ErrorKind, new_error};
use crate::engine::Core;
use crate::raw::{self, Attributes, Bytecode, Goal};
use crate::state::state;
use crate::{Kept, trace};
use rquickjs::{Ctx, IntoJs, Result, Value};
use sha2::{Digest, Sha256};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The start of a chunk's URL.
pub const BUILT_IN: &str = "extsim-builtin:";

const CACHE_BYTES: usize = 128 << 20;
/// What the cache's own bookkeeping takes for one script, roughly.
const ENTRY_BYTES: usize = 256;

type Key = [u8; 32];

/// Forgets what was used longest ago.
struct Cache {
    entries: BTreeMap<Key, (u64, Arc<Bytecode>)>,
    by_use: BTreeMap<u64, Key>,
    uses: u64,
    bytes: usize,
}

static CACHE: Mutex<Cache> = Mutex::new(Cache::new());

impl Cache {
    const fn new() -> Cache {
        Cache { entries: BTreeMap::new(), by_use: BTreeMap::new(), uses: 0, bytes: 0 }
    }

    fn take(&mut self, key: &Key) -> Option<Arc<Bytecode>> {
        let (used, code) = self.entries.remove(key)?;
        self.by_use.remove(&used);
        self.bytes -= code.size() + ENTRY_BYTES;
        Some(code)
    }

    fn get(&mut self, key: Key) -> Option<Arc<Bytecode>> {
        let code = self.take(&key)?;
        self.put(key, code.clone(), usize::MAX);
        Some(code)
    }

    fn put(&mut self, key: Key, code: Arc<Bytecode>, capacity: usize) {
        self.take(&key);
        self.uses += 1;
        self.bytes += code.size() + ENTRY_BYTES;
        self.entries.insert(key, (self.uses, code));
        self.by_use.insert(self.uses, key);
        while self.bytes > capacity
            && let Some((_, oldest)) = self.by_use.pop_first()
        {
            self.take(&oldest);
        }
    }
}

/// The bytecode of `source`, with the realm made ready for it. A syntax error is thrown in the realm.
pub(crate) fn compile(ctx: &Ctx<'_>, url: &str, source: &str, goal: Goal) -> Result<Arc<Bytecode>> {
    let code = cached(ctx, url, source, goal)?;
    Core::of(ctx).columns.borrow_mut().insert(url.into(), code.columns.clone());
    if code.mentions_regexp_statics {
        regexp::record_matches(ctx)?;
    }
    Ok(code)
}

fn cached(ctx: &Ctx<'_>, url: &str, source: &str, goal: Goal) -> Result<Arc<Bytecode>> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    let hash = Sha256::new().chain_update([goal as u8]).chain_update(url.len().to_le_bytes());
    let key = hash.chain_update(url).chain_update(source).finalize().into();
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(code) = cache().get(key) {
        return Ok(code);
    }
    match raw::compile(url, source, goal) {
        Ok(code) => {
            let code = Arc::new(code);
            cache().put(key, code.clone(), CACHE_BYTES);
            Ok(code)
        }
        Err(refusal) => {
            let error = new_error(ctx, ErrorKind::Syntax, &refusal.message)?;
            let core = Core::of(ctx);
            core.columns.borrow_mut().insert(url.into(), Arc::new(Columns::of(source)));
            let frames = trace::engine_frames(&core, &refusal.stack);
            let stack = trace::format(&trace::headline("SyntaxError", &refusal.message), &frames);
            raw::define(&error, "stack", stack.into_js(ctx)?, Attributes::HIDDEN)?;
            Err(ctx.throw(error.into_value()))
        }
    }
}

/// Runs a classic script, and gives its completion value. It works where eval is refused, and runs no microtasks.
pub fn run_script<'js>(ctx: &Ctx<'js>, url: &str, source: &str) -> Result<Value<'js>> {
    compile_script(ctx, url, source)?.run(ctx)
}

/// The first half of [`run_script`], for a caller that treats a syntax error apart from what the script throws.
pub fn compile_script(ctx: &Ctx<'_>, url: &str, source: &str) -> Result<Script> {
    compile(ctx, url, source, Goal::Script).map(Script)
}

/// A classic script that has compiled.
pub struct Script(Arc<Bytecode>);

impl Script {
    /// Gives its completion value.
    pub fn run<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.0.run(ctx)
    }
}

/// A small piece of built-in JavaScript, declared as a `static`. Its frames are left out of stacks and locations.
///
/// It is a classic script whose completion value is what it exports, most often one function expression.
pub struct Chunk {
    name: &'static str,
    source: &'static str,
    code: OnceLock<Arc<Bytecode>>,
}

#[derive(Default)]
struct Loaded(RefCell<BTreeMap<*const Chunk, Kept>>);

impl Chunk {
    pub const fn new(name: &'static str, source: &'static str) -> Chunk {
        Chunk { name, source, code: OnceLock::new() }
    }

    /// The chunk's value in this realm. It runs on first use.
    pub fn load<'js>(&'static self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let loaded = state::<Loaded>(ctx);
        if let Some(value) = loaded.0.borrow().get(&std::ptr::from_ref(self)) {
            return value.value(ctx);
        }
        let value = self.run(ctx)?;
        loaded.0.borrow_mut().insert(self, Kept::new(ctx, value.clone()));
        Ok(value)
    }

    pub(crate) fn run<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        if let Some(code) = self.code.get() {
            return code.run(ctx);
        }
        let code = compile(ctx, &format!("{BUILT_IN}{}", self.name), self.source, Goal::Chunk)?;
        self.code.get_or_init(|| code).run(ctx)
    }
}
