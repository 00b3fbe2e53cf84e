import { LitElement, css, html } from "lit";

class Notes extends LitElement {
  static properties = { notes: { state: true }, draft: { state: true } };
  static styles = css`button { margin-left: 4px; }`;

  async connectedCallback() {
    super.connectedCallback();
    this.notes = (await chrome.storage.local.get("notes")).notes;
  }

  add(event) {
    event.preventDefault();
    this.notes = [...this.notes, this.draft];
    chrome.storage.local.set({ notes: this.notes });
  }

  render() {
    return html`<form @submit=${this.add}>
      <input .value=${this.draft ?? ""} @input=${(event) => (this.draft = event.target.value)} />
      <button ?disabled=${!this.draft}>Add</button>
      <ul>${this.notes?.map((note) => html`<li>${note}</li>`)}</ul>
    </form>`;
  }
}

customElements.define("my-notes", Notes);
document.getElementById("app").append(document.createElement("my-notes"));
