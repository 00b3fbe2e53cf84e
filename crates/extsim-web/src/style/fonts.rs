//! `document.fonts`. No font is ever fetched, so none is ever waited for.

use crate::event::EVENT_TARGET;
use crate::promise::Pending;
use crate::surface;
use extsim_realm::{Interface, Member};

pub static FONT_FACE_SET: Interface = Interface::new("FontFaceSet")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::method("check", 1, |call| call.returns(true)),
        Member::getter("ready", |call| {
            let (promise, pending) = Pending::new(call.ctx())?;
            pending.settle(call.ctx(), Ok(call.this().clone())).map(|()| promise)
        }),
        Member::getter("status", |call| call.returns("loaded")),
    ])
    .finish(surface::complete);
