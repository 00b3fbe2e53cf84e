//! A page's own scripts.

use super::PageRunner;
use extsim_package::World;
use extsim_web::PageScript;

impl PageRunner {
    pub(super) fn run_page_script(&self, PageScript { url, inline, is_module, .. }: PageScript) {
        let Some((context, guest)) = self.world(World::Main) else { return };
        let source = match (&inline, context.script_directive()) {
            (Some(_), Some(directive)) => {
                Err(format!("the content security policy ({directive}) refuses inline scripts"))
            }
            (Some(text), None) => Ok(text.as_str().into()),
            (None, _) => context.load_script(&url, is_module),
        };
        match source {
            Ok(source) if !is_module => guest.run_script(&url, &source),
            Ok(source) if inline.is_some() => guest.run_inline_module(&url, &source),
            Ok(_) => guest.run_module(&url),
            Err(reason) => {
                context.report_unloaded_script(&url, &reason);
                false
            }
        };
    }
}
