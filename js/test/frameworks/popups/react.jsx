import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Notes() {
  const [notes, setNotes] = useState();
  const [draft, setDraft] = useState("");
  useEffect(() => void chrome.storage.local.get("notes").then((stored) => setNotes(stored.notes)), []);
  function add(event) {
    event.preventDefault();
    setNotes([...notes, draft]);
    chrome.storage.local.set({ notes: [...notes, draft] });
  }
  return notes && (
    <form onSubmit={add}>
      <input value={draft} onChange={(event) => setDraft(event.target.value)} autoFocus />
      <button disabled={!draft} style={{ marginLeft: 4 }}>Add</button>
      <ul>{notes.map((note) => <li key={note}>{note}</li>)}</ul>
    </form>
  );
}

createRoot(document.getElementById("app")).render(<StrictMode><Notes /></StrictMode>);
