<script>
  let notes = $state([]);
  let draft = $state("");
  chrome.storage.local.get("notes").then((stored) => (notes = stored.notes));

  function add(event) {
    event.preventDefault();
    notes.push(draft);
    chrome.storage.local.set({ notes: $state.snapshot(notes) });
  }
</script>

<form onsubmit={add}>
  <input bind:value={draft} />
  <button disabled={!draft}>Add</button>
  <ul>{#each notes as note (note)}<li>{note}</li>{/each}</ul>
</form>

<style>
  button { margin-left: 4px; }
</style>
