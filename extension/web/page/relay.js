// Runs in the extension's isolated world. This one word is all that a page can send to the extension.

addEventListener("afterimage-finished", () => void chrome.runtime?.sendMessage("finished").catch(() => {}));
