(globalThis.ran ??= []).push("declared");
