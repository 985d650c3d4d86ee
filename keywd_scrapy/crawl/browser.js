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
  window.open = () => null;
  window.keywdState = () => [
    document.readyState === "complete",
    timers.size,
    document.body?.innerText.length ?? 0,
  ];
})();
