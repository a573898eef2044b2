// CodeMirror, set up for GLSL. `npm run editor` bundles this into ../web/editor.js.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { StreamLanguage, bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

/** The inspector's own classes, so that the colours follow its theme. */
const COLORS = tagHighlighter([
  { tag: tags.comment, class: "comment" },
  { tag: tags.meta, class: "directive" },
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.typeName, class: "constant" },
  { tag: tags.atom, class: "quote" },
  { tag: tags.number, class: "number" },
]);

export class Editor {
  #view;

  /**
   * @param {Element} parent
   * @param {string} text
   * @param {(text: string) => void} changed told of the user's changes only
   */
  constructor(parent, text, changed) {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      history(),
      bracketMatching(),
      indentOnInput(),
      StreamLanguage.define(shader),
      syntaxHighlighting(COLORS),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Shader source. Escape and then Tab leaves it.", tabindex: "0" }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((it) => it.docChanged && !it.annotation(Transaction.remote))) changed(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ parent, doc: text, extensions });
  }

  /** @param {string} insert */
  replace(insert) {
    const { doc } = this.#view.state;
    if (doc.toString() === insert) return;
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert }, annotations: Transaction.remote.of(true) });
  }

  /**
   * @param {Uint32Array} lines counted from 1
   * @param {string[]} messages one for each
   */
  mark(lines, messages) {
    const { state } = this.#view;
    const diagnostics = messages.map((message, index) => {
      const { from, to } = state.doc.line(Math.min(lines[index], state.doc.lines));
      return { from, to, message, severity: /** @type {"warning" | "error"} */ (message.startsWith("WARNING") ? "warning" : "error") };
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** @param {number} line counted from 1 */
  reveal(line) {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).from;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }
}
