//! `content_security_policy`.

use crate::json::Node;

const DEFAULT: &str = "script-src 'self';";
const DEFAULT_SANDBOX: &str = "sandbox allow-scripts allow-forms allow-popups allow-modals; \
    script-src 'self' 'unsafe-inline' 'unsafe-eval'; child-src 'self';";

/// The policies of the extension's pages and of its sandboxed pages.
pub(super) fn read(policies: &Node<'_>) -> (String, String) {
    if policies.value.is_some_and(|value| value.is_string()) {
        policies.error("in Manifest V3 this is an object", "write { \"extension_pages\": \"...\" }");
    } else {
        policies.clone().object();
    }
    let (pages, sandbox) = (policies.get("extension_pages"), policies.get("sandbox"));
    let pages = header(&pages).inspect(|policy| check_pages(&pages, policy));
    let sandbox = header(&sandbox).inspect(|policy| {
        if directive(policy, "sandbox").is_none_or(|flags| flags.iter().any(|flag| flag == "allow-same-origin")) {
            let fix = "begin with \"sandbox allow-scripts;\"";
            sandbox.error("this policy needs a sandbox directive without allow-same-origin", fix);
        }
    });
    (pages.unwrap_or(DEFAULT).into(), sandbox.unwrap_or(DEFAULT_SANDBOX).into())
}

fn header<'a>(node: &Node<'a>) -> Option<&'a str> {
    let policy = node.string()?;
    if policy.contains([',', '\r', '\n', '\0']) {
        node.error("a policy cannot hold a comma or a line break", "separate sources with spaces, directives with ;");
    }
    Some(policy)
}

fn check_pages(node: &Node<'_>, policy: &str) {
    let scripts = directive(policy, "script-src").or_else(|| directive(policy, "default-src"));
    if scripts.is_none() {
        node.error("the policy does not restrict scripts", "add \"script-src 'self';\"");
    }
    let others = ["worker-src", "object-src"].map(|name| (name, directive(policy, name)));
    for (name, sources) in [("script-src", scripts)].into_iter().chain(others) {
        for source in sources.into_iter().flatten().filter(|source| !is_allowed(source)) {
            let fix = "remove it: only 'self', 'none', 'wasm-unsafe-eval' and http://localhost are allowed";
            node.error(format!("Manifest V3 does not allow {source} in {name}"), fix);
        }
    }
}

/// The values of the first directive called `name`, in lower case.
fn directive(policy: &str, name: &str) -> Option<Vec<String>> {
    policy.split(';').find_map(|directive| {
        let mut words = directive.split_whitespace().map(str::to_ascii_lowercase);
        (words.next()? == name).then(|| words.collect())
    })
}

fn is_allowed(source: &str) -> bool {
    let is_at = |origin| source.strip_prefix(origin).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'));
    matches!(source, "'self'" | "'none'" | "'wasm-unsafe-eval'")
        || is_at("http://localhost")
        || is_at("http://127.0.0.1")
}
