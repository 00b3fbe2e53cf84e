//! The events of the user's keyboard, and what each key does by default.

use super::activation::{form_of, is_button, is_submit_button, pointless_click, simulate_click};
use super::controls::{self, announce_choice};
use super::editing::{self, Edit};
use super::focus::move_focus;
use super::keys::{Chord, Key, MODIFIERS};
use super::user_activation::activate;
use crate::event::{KEYBOARD_EVENT, NewEvent};
use crate::page::Page;
use extsim_dom::{Dom, NodeId, Selectors};
use rquickjs::{Ctx, Result};

struct Keyboard<'a, 'js> {
    ctx: &'a Ctx<'js>,
    page: &'a Page,
    /// The names of the keys that are down.
    held: Vec<String>,
}

pub fn press(ctx: &Ctx<'_>, page: &Page, chord: &Chord) -> Result<()> {
    let held = chord.is_shifted.then(|| "Shift".into()).into_iter().collect();
    let mut keyboard = Keyboard { ctx, page, held };
    for modifier in &chord.modifiers {
        keyboard.down(modifier)?;
    }
    keyboard.stroke(&chord.key)?;
    chord.modifiers.iter().rev().try_for_each(|modifier| keyboard.up(modifier).map(drop))
}

/// Where the user's keys go.
pub fn key_target(page: &Page) -> NodeId {
    let (dom, document) = (page.agent().dom(), page.document());
    dom.attention(document).focused.or(dom.body(document)).or(dom.document_element(document)).unwrap_or(document)
}

impl Keyboard<'_, '_> {
    fn holds(&self, name: &str) -> bool {
        self.held.iter().any(|it| it == name)
    }

    fn with_modifiers(&self, event: NewEvent) -> NewEvent {
        MODIFIERS.into_iter().fold(event, |event, (name, field)| event.with(field, self.holds(name)))
    }

    fn fire(&self, kind: &str, key: &Key, char_code: Option<i32>) -> Result<bool> {
        let event = NewEvent::of(&KEYBOARD_EVENT, kind).bubbles().cancelable().composed().with("view", self.page);
        self.with_modifiers(event)
            .with("key", &*key.name)
            .with("code", &*key.code)
            .with("keyCode", char_code.unwrap_or(key.key_code))
            .with("charCode", char_code.unwrap_or(0))
            .with("location", i32::from(MODIFIERS.iter().any(|it| it.0 == key.name)))
            .fire(self.ctx, key_target(self.page))
    }

    fn down(&mut self, key: &Key) -> Result<bool> {
        self.held.push(key.name.clone());
        self.fire("keydown", key, None)
    }

    fn up(&mut self, key: &Key) -> Result<bool> {
        self.held.retain(|it| *it != key.name);
        self.fire("keyup", key, None)
    }

    /// The element that has the keys, if `test` holds for it.
    fn target_if(&self, test: impl FnOnce(&Dom, NodeId) -> bool) -> Option<NodeId> {
        Some(key_target(self.page)).filter(|&it| test(&self.page.agent().dom(), it))
    }

    fn click(&self, element: NodeId) -> Result<()> {
        simulate_click(self.ctx, element, self.with_modifiers(pointless_click(Some(self.page))))
    }

    fn stroke(&mut self, key: &Key) -> Result<()> {
        if key.name != "Escape" && !MODIFIERS.iter().any(|it| it.0 == key.name) {
            activate(self.ctx, self.page);
        }
        self.page.agent().dom_mut().attention_mut(self.page.document()).uses_mouse = false;
        let mut armed = None;
        if self.down(key)? && !self.after_down(key)? {
            let is_pressable = |dom: &Dom, it| {
                is_button(dom, it) || dom.is_input(it, &["checkbox", "radio"]) || dom.details_of_summary(it).is_some()
            };
            armed = self.target_if(is_pressable).filter(|_| key.name == " ");
            let is_shortcut = ["Alt", "Control", "Meta"].iter().any(|it| self.holds(it));
            if let Some(character) = key.character.filter(|_| !is_shortcut)
                && self.fire("keypress", key, Some(character as i32))?
            {
                self.after_press(character)?;
            }
        }
        match (self.up(key)?, armed) {
            (true, Some(armed)) if armed == key_target(self.page) => self.click(armed),
            _ => Ok(()),
        }
    }

    /// Says whether the key is used up.
    fn after_down(&self, key: &Key) -> Result<bool> {
        let (ctx, page, target) = (self.ctx, self.page, key_target(self.page));
        let is_select = self.target_if(|dom, it| dom.html_name(it) == "select").is_some();
        match key.name.as_str() {
            "Tab" => {
                let next = page.agent().dom().next_in_tab_order(page.document(), self.holds("Shift"));
                move_focus(ctx, page, next)?;
                if self.target_if(|dom, it| Some(it) == next && dom.html_name(it) == "input").is_some() {
                    editing::select_all(ctx, key_target(page))?;
                }
            }
            "Enter" if self.target_if(|dom, it| dom.link_address(it).is_some()).is_some() => self.click(target)?,
            "Escape" => self.dismiss()?,
            "Backspace" => editing::edit(ctx, target, Edit::DeleteBackward)?,
            "Delete" => editing::edit(ctx, target, Edit::DeleteForward)?,
            "a" | "A" if self.holds("Control") => editing::select_all(ctx, target)?,
            "ArrowDown" | "ArrowUp" if is_select => step_select(ctx, page, target, key.name == "ArrowDown")?,
            "ArrowLeft" | "ArrowRight" | "End" | "Home" => editing::move_caret(ctx, target, &key.name)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn after_press(&self, character: char) -> Result<()> {
        let target = key_target(self.page);
        if character != '\r' {
            return editing::edit(self.ctx, target, Edit::Insert(character.encode_utf8(&mut [0; 4])));
        }
        if self.target_if(|dom, it| is_button(dom, it) || dom.details_of_summary(it).is_some()).is_some() {
            return self.click(target);
        }
        editing::edit(self.ctx, target, Edit::NewLine)?;
        if self.target_if(|dom, it| dom.html_name(it) == "input").is_some() {
            editing::commit(self.ctx, target)?;
            form_of(self.ctx, target)?.map_or(Ok(()), |form| self.submit(form))?;
        }
        Ok(())
    }

    /// Enter presses a form's first submit button. With none, it submits a form that has only one field.
    fn submit(&self, form: NodeId) -> Result<()> {
        let candidates: Vec<_> = {
            let dom = self.page.agent().dom();
            let is_field = |it| dom.html_name(it) == "input" && dom.is_text_field(it);
            let all = dom.descendants(dom.root(form)).map(|it| (it, is_submit_button(&dom, it)));
            all.filter(|&(it, is_button)| is_button || is_field(it)).collect()
        };
        let mut fields = 0;
        for (control, is_button) in candidates {
            match form_of(self.ctx, control)? == Some(form) {
                true if is_button => return self.click(control),
                is_own => fields += usize::from(is_own),
            }
        }
        if fields == 1 { controls::call(self.ctx, form, "requestSubmit", Vec::new()) } else { Ok(()) }
    }

    fn dismiss(&self) -> Result<()> {
        let last = |selector| {
            let (dom, selectors) = (self.page.agent().dom(), Selectors::parse(selector).ok()?);
            dom.composed_subtree(self.page.document())
                .filter(|&it| dom.is_element(it) && dom.matches(it, &selectors))
                .last()
        };
        let found = [(":popover-open:not([popover=manual i])", "hidePopover"), ("dialog:modal", "requestClose")]
            .into_iter()
            .find_map(|(selector, method)| Some((last(selector)?, method)));
        found.map_or(Ok(()), |(element, method)| controls::call(self.ctx, element, method, Vec::new()))
    }
}

/// The options of a `<select>`, each with whether the user can choose it.
pub fn options_of(dom: &Dom, select: NodeId) -> Vec<(NodeId, bool)> {
    let options = dom.descendants(select).filter(|&it| dom.html_name(it) == "option");
    let is_enabled =
        |option| !dom.lineage(option).take_while(|&it| it != select).any(|it| dom.has_attribute(it, "disabled"));
    options.map(|option| (option, is_enabled(option))).collect()
}

fn step_select(ctx: &Ctx<'_>, page: &Page, select: NodeId, is_forwards: bool) -> Result<()> {
    let (options, current) = (options_of(&page.agent().dom(), select), controls::get(ctx, select, "selectedIndex")?);
    let mut enabled = (0..).zip(options).filter(|(_, option)| option.1).map(|(index, _)| index);
    let next: Option<i32> =
        if is_forwards { enabled.find(|&it| it > current) } else { enabled.filter(|&it| it < current).last() };
    let Some(next) = next else { return Ok(()) };
    controls::set(ctx, select, "selectedIndex", next)?;
    announce_choice(ctx, select)
}
