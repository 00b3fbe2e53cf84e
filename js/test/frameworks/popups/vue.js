import { TransitionGroup, createApp, h, ref, vModelText, withDirectives, withModifiers } from "vue";

createApp({
  setup() {
    const [notes, draft] = [ref([]), ref("")];
    chrome.storage.local.get("notes").then((stored) => (notes.value = stored.notes));
    function add() {
      notes.value.push(draft.value);
      chrome.storage.local.set({ notes: [...notes.value] });
    }
    return () =>
      h("form", { onSubmit: withModifiers(add, ["prevent"]) }, [
        withDirectives(h("input", { "onUpdate:modelValue": (text) => (draft.value = text) }), [[vModelText, draft.value]]),
        h("button", { disabled: !draft.value, style: { marginLeft: "4px" } }, "Add"),
        h(TransitionGroup, { tag: "ul" }, () => notes.value.map((note) => h("li", { key: note }, note))),
      ]);
  },
}).mount("#app");
