// Suggestions while typing, and filters that apply at once. The page works without either.
"use strict";

const PAUSE_MS = 100;

function suggestIn(input, list) {
  let typed = input.value;
  let chosen = -1;
  let timer;

  function choose(place) {
    chosen = place;
    [...list.children].forEach((item, n) => item.setAttribute("aria-selected", n === chosen));
    input.setAttribute("aria-activedescendant", list.children[chosen]?.id ?? "");
  }

  function show(suggestions) {
    list.replaceChildren(...suggestions.map((textContent, n) => Object.assign(
      document.createElement("li"), { id: `suggestion-${n}`, role: "option", textContent })));
    list.hidden = !suggestions.length;
    input.setAttribute("aria-expanded", !list.hidden);
    choose(-1);
  }

  async function ask() {
    const asked = typed;
    const response = await fetch(`/api/suggest?${new URLSearchParams({ q: asked })}`).catch(() => {});
    const suggestions = response?.ok ? (await response.json()).suggestions : [];
    if (input.value === asked && document.activeElement === input) show(suggestions);
  }

  input.addEventListener("input", () => {
    typed = input.value;
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MS);
  });

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
    if (list.hidden || event.isComposing || step === undefined) return;
    event.preventDefault();
    // The arrows go round the suggestions and what was typed.
    const places = list.children.length + 1;
    if (step) choose((chosen + 1 + step + places) % places - 1);
    else show([]);
    input.value = list.children[chosen]?.textContent ?? typed;
  });

  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  list.addEventListener("click", ({ target }) => {
    if (target === list) return;
    input.value = target.textContent;
    input.form.submit();
  });

  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
}

function applyAtOnce(select) {
  // An arrow key changes a closed list, too. Whoever uses keys sends the form with Enter.
  let byKey = false;
  select.addEventListener("pointerdown", () => { byKey = false; });
  select.addEventListener("keydown", (event) => {
    byKey = true;
    if (event.key === "Enter") select.form.submit();
  });
  select.addEventListener("change", () => {
    if (!byKey && select.form.q.value) select.form.submit();
  });
}

const form = document.querySelector("form[role=search]");
if (form) {
  suggestIn(form.q, document.getElementById("suggestions"));
  form.querySelectorAll("select").forEach(applyAtOnce);
}
