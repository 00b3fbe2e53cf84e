import { types } from "node:util";
import type { PageId, Session } from "./session";
import type { Code, EvaluateOptions, FilterOptions, RoleOptions, TextOptions, TimeoutOptions } from "./types";
import { evaluate } from "./values";

/** A page, and the steps of a `Locator` of the driver in it. @internal */
export interface Place {
  session: Session;
  page: PageId;
  steps: readonly unknown[];
}

function textMatch(text: string | RegExp, exact = false): object {
  if (types.isRegExp(text)) return { pattern: { source: text.source, flags: text.flags } };
  return exact ? { exact: text } : { contains: text };
}

/** What can be searched: a page, a frame, or what another locator finds. Each search goes through open shadow roots. */
export abstract class Searchable {
  /** @internal */
  declare readonly place: Place;

  /** @internal */
  constructor(place: Place) {
    Object.defineProperty(this, "place", { value: place });
  }

  /** Finds elements by a CSS selector. `".."` is the parent. */
  locator(selector: string, options: FilterOptions = {}): Locator {
    return this.extended({ css: selector }).filter(options);
  }

  /** Finds elements by their ARIA role, such as `"button"`, `"textbox"` or `"heading"`, and their accessible name. */
  getByRole(role: string, { name, exact, ...states }: RoleOptions = {}): Locator {
    return this.extended({ role: { role, name: name === undefined ? undefined : textMatch(name, exact), ...states } });
  }

  /** Finds the innermost elements that have the text. */
  getByText(text: string | RegExp, options?: TextOptions): Locator {
    return this.extended({ text: textMatch(text, options?.exact) });
  }

  /** Finds controls by their `<label>`, `aria-label` or `aria-labelledby`. */
  getByLabel(text: string | RegExp, options?: TextOptions): Locator {
    return this.extended({ label: textMatch(text, options?.exact) });
  }

  getByPlaceholder(text: string | RegExp, options?: TextOptions): Locator {
    return this.extended({ placeholder: textMatch(text, options?.exact) });
  }

  getByAltText(text: string | RegExp, options?: TextOptions): Locator {
    return this.extended({ altText: textMatch(text, options?.exact) });
  }

  getByTitle(text: string | RegExp, options?: TextOptions): Locator {
    return this.extended({ title: textMatch(text, options?.exact) });
  }

  /** Finds elements by `data-testid`. */
  getByTestId(id: string | RegExp): Locator {
    return this.extended({ testId: textMatch(id, true) });
  }

  /** Searches the document of the `<iframe>` that a CSS selector finds. */
  frameLocator(selector: string): FrameLocator {
    return this.locator(selector).contentFrame();
  }

  /** @internal */
  protected extended(...steps: unknown[]): Locator {
    return new Locator({ ...this.place, steps: [...this.place.steps, ...steps] });
  }
}

/** The document of an `<iframe>`, of any origin. */
export class FrameLocator extends Searchable {}

/**
 * A way to find elements, which is followed anew each time it is used. A method about one element waits for it in
 * virtual time, and fails if several match. An action also waits until the element is visible and enabled.
 */
export class Locator extends Searchable {
  filter({ hasText, hasNotText, has, hasNot, visible }: FilterOptions = {}): Locator {
    const steps = {
      hasText: hasText === undefined ? undefined : textMatch(hasText),
      hasNotText: hasNotText === undefined ? undefined : textMatch(hasNotText),
      has: has?.place.steps,
      hasNot: hasNot?.place.steps,
      visible,
    };
    return this.extended(
      ...Object.entries(steps).flatMap(([key, value]) => (value === undefined ? [] : { [key]: value })),
    );
  }

  /** Counts from 0. The last is -1. */
  nth(index: number): Locator {
    return this.extended({ nth: index });
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  /** A locator for each element that matches now. */
  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  contentFrame(): FrameLocator {
    return new FrameLocator(this.extended("contentFrame").place);
  }

  click(options?: TimeoutOptions): Promise<void> {
    return this.#act("click", options);
  }

  dblclick(options?: TimeoutOptions): Promise<void> {
    return this.#act("doubleClick", options);
  }

  hover(options?: TimeoutOptions): Promise<void> {
    return this.#act("hover", options);
  }

  focus(options?: TimeoutOptions): Promise<void> {
    return this.#act("focus", options);
  }

  /** Replaces the text of a field or a `contenteditable` region, in one edit. */
  fill(text: string, options?: TimeoutOptions): Promise<void> {
    return this.#act({ fill: text }, options);
  }

  clear(options?: TimeoutOptions): Promise<void> {
    return this.fill("", options);
  }

  /** Focuses the element, and presses a key such as `"a"`, `"Enter"` or `"Control+A"`. */
  press(key: string, options?: TimeoutOptions): Promise<void> {
    return this.#act({ press: key }, options);
  }

  /** Focuses the element, and types key by key. */
  pressSequentially(text: string, options?: TimeoutOptions): Promise<void> {
    return this.#act({ type: text }, options);
  }

  /** Clicks a checkbox, a radio button or a switch, unless it is as wanted already. */
  setChecked(checked: boolean, options?: TimeoutOptions): Promise<void> {
    return this.#act({ setChecked: checked }, options);
  }

  check(options?: TimeoutOptions): Promise<void> {
    return this.setChecked(true, options);
  }

  uncheck(options?: TimeoutOptions): Promise<void> {
    return this.setChecked(false, options);
  }

  /** Chooses the one option of a `<select>` that has this value, or else this label. */
  selectOption(option: string | { value: string } | { label: string }, options?: TimeoutOptions): Promise<void> {
    const { value, label } = Object(option);
    return this.#act({ selectOption: value ?? label ?? option }, options);
  }

  textContent(options?: TimeoutOptions): Promise<string> {
    return this.#read("textContent", options);
  }

  innerText(options?: TimeoutOptions): Promise<string> {
    return this.#read("innerText", options);
  }

  innerHTML(options?: TimeoutOptions): Promise<string> {
    return this.#read("innerHtml", options);
  }

  inputValue(options?: TimeoutOptions): Promise<string> {
    return this.#read("inputValue", options);
  }

  getAttribute(name: string, options?: TimeoutOptions): Promise<string | null> {
    return this.#read({ attribute: name }, options);
  }

  isChecked(options?: TimeoutOptions): Promise<boolean> {
    return this.#read("checked", options);
  }

  isEnabled(options?: TimeoutOptions): Promise<boolean> {
    return this.#read({ is: "enabled" }, options);
  }

  async isDisabled(options?: TimeoutOptions): Promise<boolean> {
    return !(await this.isEnabled(options));
  }

  isEditable(options?: TimeoutOptions): Promise<boolean> {
    return this.#read({ is: "editable" }, options);
  }

  isFocused(options?: TimeoutOptions): Promise<boolean> {
    return this.#read({ is: "focused" }, options);
  }

  /** Does not wait. Style decides, and not size, so an empty element is visible. */
  isVisible(): Promise<boolean> {
    return this.#read({ is: "visible" });
  }

  /** Does not wait. True if there is no element. */
  async isHidden(): Promise<boolean> {
    return !(await this.isVisible());
  }

  /** How many elements match now. */
  count(): Promise<number> {
    return this.#read("count");
  }

  allTextContents(): Promise<string[]> {
    return this.#read("allTextContents");
  }

  allInnerTexts(): Promise<string[]> {
    return this.#read("allInnerTexts");
  }

  /** Waits until the element is in a state, by default `"visible"`. */
  waitFor(options?: TimeoutOptions & { state?: "attached" | "detached" | "visible" | "hidden" }): Promise<void> {
    return this.#do({ call: "waitFor", state: options?.state ?? "visible" }, options);
  }

  /** Calls a function in the page with the element and `arg`, and waits for its result. */
  evaluate<Result = any, Arg = undefined>(
    code: Code<[element: any, arg: Arg], Result>,
    arg?: Arg,
    options?: EvaluateOptions,
  ): Promise<Result> {
    const { session, page, steps } = this.place;
    const target = { page: { page, world: options?.world, element: steps } };
    return evaluate(session, "evaluate", { target, code, arg, timeout: options?.timeout });
  }

  #act(action: unknown, options?: TimeoutOptions): Promise<void> {
    return this.#do({ call: "act", action }, options);
  }

  async #do(call: { call: string; [detail: string]: unknown }, options?: TimeoutOptions): Promise<void> {
    await this.place.session.call({ ...call, page: this.place.page, locator: this.place.steps }, options?.timeout);
  }

  #read<T>(reading: unknown, options?: TimeoutOptions): Promise<T> {
    const { session, page, steps } = this.place;
    return session.call({ call: "read", page, locator: steps, reading }, options?.timeout);
  }
}
