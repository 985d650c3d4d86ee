// Runs in each rendered page before its own scripts, and lets keywd see when it is at rest.
(() => {
  const timers = new Set();
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (action, wait = 0, ...rest) => {
    const id = set(action, wait, ...rest);
    if (wait <= 3000) {
      timers.add(id);
      set(() => timers.delete(id), wait);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };

  // Markup has no shadow trees, so each is copied into its host, with what its slots show.
  const shadows = new Map();
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    shadows.set(this, attach.call(this, options));
    return shadows.get(this);
  };
  const inert = document.implementation.createHTMLDocument();
  const shown = (node) => {
    if (node instanceof HTMLSlotElement && node.getRootNode() !== document) {
      const assigned = node.assignedNodes();
      return (assigned.length ? assigned : [...node.childNodes]).flatMap(shown);
    }
    const copy = inert.importNode(node, false);
    for (const child of (shadows.get(node) ?? node.shadowRoot ?? node).childNodes) {
      shown(child).forEach((part) => copy.appendChild(part));
    }
    return [copy];
  };
  window.keywdMarkup = () => `<!doctype html>${shown(document.documentElement)[0].outerHTML}`;

  window.open = () => null;
  window.keywdState = () => [
    document.readyState === "complete",
    timers.size,
    [...shadows.values()].reduce(
      (length, root) => length + root.textContent.length,
      document.body?.innerText.length ?? 0,
    ),
  ];
})();
