//! `crypto`, on the simulation's seeded stream: repeatable, and so not secure.

use crate::singleton::singleton;
use crate::subtle::SUBTLE_CRYPTO;
use crate::{Scope, dom_exception, host, surface};
use extsim_realm::{Call, Interface, Member, buffer_bytes, class_name, write_buffer};
use rquickjs::{Ctx, Result, Value};

const MAX_RANDOM_BYTES: usize = 65536;

pub(crate) static CRYPTO: Interface = Interface::new("Crypto")
    .members(&[
        Member::method("getRandomValues", 1, get_random_values),
        Member::method("randomUUID", 0, |call| call.returns(new_uuid(call.ctx()))),
        Member::getter("subtle", |call| singleton(call.ctx(), &SUBTLE_CRYPTO)),
    ])
    .finish(|ctx, prototype| {
        if !Scope::of(ctx).is_secure() {
            prototype.remove("randomUUID")?;
            prototype.remove("subtle")?;
        }
        surface::complete(ctx, prototype)
    });

pub(crate) fn random_bytes<const N: usize>(ctx: &Ctx<'_>) -> [u8; N] {
    let mut bytes = [0; N];
    host(ctx).fill_random(&mut bytes);
    bytes
}

fn get_random_values<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let view = call.arg(0);
    let class = view.as_object().map(class_name).transpose()?.unwrap_or_default();
    let Some(mut bytes) = buffer_bytes(&view).filter(|_| class != "ArrayBuffer") else {
        return Err(call.type_error("parameter 1 is not of type 'ArrayBufferView'."));
    };
    let refuse = |name, detail: String| Err(dom_exception(call.ctx(), name, &call.failed(&detail)));
    if class == "DataView" || class.starts_with("Float") {
        let kind = class.trim_end_matches("Array");
        let detail = format!("The provided ArrayBufferView is of type '{kind}', which is not an integer array type.");
        return refuse("TypeMismatchError", detail);
    }
    if bytes.len() > MAX_RANDOM_BYTES {
        let detail = format!(
            "The ArrayBufferView's byte length ({}) exceeds the number of bytes of entropy available via this API \
             ({MAX_RANDOM_BYTES}).",
            bytes.len()
        );
        return refuse("QuotaExceededError", detail);
    }
    host(call.ctx()).fill_random(&mut bytes);
    write_buffer(&view, &bytes);
    Ok(view)
}

pub(crate) fn new_uuid(ctx: &Ctx<'_>) -> String {
    uuid::Builder::from_random_bytes(random_bytes(ctx)).into_uuid().to_string()
}
