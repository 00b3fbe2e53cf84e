import { createLanguageRegistry, createLanguageResult, createPluginHost, parseLanguageResult } from "extsim/plugin";
import type { Hover, LanguageProvider, PluginContext } from "extsim/plugin";

const host = createPluginHost();
const position = { line: 0, character: 0 };
const selector = { languages: ["plain"] };

export const hover: Hover | null = (await host.requestLanguage("hover", { position })).data;
export const update: string | undefined = (await host.requestLanguage("semantic-tokens")).data.updateKind;
// @ts-expect-error Hover needs a position.
await host.requestLanguage("hover");
// @ts-expect-error Rename needs a new name.
await host.requestLanguage("rename", { position });
// @ts-expect-error It is not a completion result.
host.prepareCompletion(await host.requestLanguage("hover", { position }));

const parsed = parseLanguageResult("{}");
export const label = parsed.kind === "completion" ? parsed.data[0].label : undefined;

const completer: LanguageProvider<"completion"> = {
  provide: (request) => createLanguageResult(request, [{ label: "a", insertText: "$1", insertTextFormat: "snippet" }]),
  resolve: async (request, item) => ({ ...item, detail: `line ${request.position.line}` }),
};
createLanguageRegistry("completion").register("tool", selector, completer, { resolve: true });

export function activate(context: PluginContext) {
  context.registerLanguageProvider("code-actions", selector, {
    provide: (request) =>
      createLanguageResult(
        request,
        request.diagnosticContext.diagnostics.map(({ message }) => ({
          title: message,
          kind: "quickfix",
          resolveData: 1,
        })),
      ),
  });
  // @ts-expect-error A hover is not a list.
  context.registerLanguageProvider("hover", selector, { provide: (request) => createLanguageResult(request, []) });
  // @ts-expect-error It provides another kind.
  context.registerLanguageProvider("hover", selector, completer);
}
