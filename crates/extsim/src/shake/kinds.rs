//! What a search may vary.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

macro_rules! kinds {
    ($($kind:ident $name:literal $meaning:literal)*) => {
        /// One kind of action or fault, which can be turned on and off.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = $meaning] $kind,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            /// As `--with` and `--without` take it.
            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => $name),* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Kind::$kind => $meaning),* }
            }
        }
    };
}

kinds! {
    Order "order" "Tasks that are ready run in any legal order"
    Latency "latency" "A hop takes up to 50 ms, and a load or a fetch up to 10 s"
    Network "network" "The extension's requests fail"
    Hurry "hurry" "The user acts while earlier work is in flight"
    Waits "waits" "Time passes, up to days"
    IdleStop "idle-stop" "The user waits until the worker has stopped by itself"
    Tabs "tabs" "Tabs are opened, switched, reloaded, navigated and closed"
    Action "action" "The toolbar button is clicked"
    Popup "popup" "The popup, the side panel and the options page are opened, used and closed"
    Pages "pages" "Controls are used and keys are pressed in tabs"
    Menus "menus" "Context-menu items are clicked"
    Commands "commands" "Keyboard commands are pressed"
    Notifications "notifications" "Notifications are clicked and closed"
    Omnibox "omnibox" "The extension's keyword is used in the address bar"
    Prompts "prompts" "Permission prompts are granted and refused"
    Idle "idle" "The user leaves, locks the screen and comes back"
    Offline "offline" "The machine goes offline and online"
    Restart "restart" "The browser restarts"
    Update "update" "The extension is updated"
    Disable "disable" "The extension is disabled and enabled"
    EarlyStop "early-stop" "The worker stops before its timeout, when nothing is in flight (off by default)"
    FullDisk "full-disk" "Writes to chrome.storage.local and sync fail (off by default)"
    Faults "faults" "A plugin's calls are denied, cut off, slow or never answered"
    Aborts "aborts" "A plugin's commands and requests are cancelled"
    Edits "edits" "The document and the files change under a plugin"
    Grants "grants" "A plugin loses a grant, and is activated afresh"
    BadAnswers "bad-answers" "A plugin's calls are answered with null (off by default)"
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Kind, String> {
        Kind::ALL.iter().copied().find(|kind| kind.name() == name).ok_or_else(|| {
            let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
            format!("unknown kind \"{name}\": the kinds are {}", names.join(", "))
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The kinds that are on. The default is all that a healthy Chromium does to any extension.
#[derive(Clone, Debug)]
pub struct Kinds(BTreeSet<Kind>);

impl Default for Kinds {
    fn default() -> Kinds {
        Kinds(Kind::ALL.iter().copied().collect()).without([Kind::EarlyStop, Kind::FullDisk, Kind::BadAnswers])
    }
}

impl Kinds {
    pub fn with(mut self, kinds: impl IntoIterator<Item = Kind>) -> Kinds {
        self.0.extend(kinds);
        self
    }

    pub fn without(mut self, kinds: impl IntoIterator<Item = Kind>) -> Kinds {
        kinds.into_iter().for_each(|kind| _ = self.0.remove(&kind));
        self
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.0.contains(&kind)
    }
}
