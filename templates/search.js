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
    const choices = new URLSearchParams(new FormData(input.form));
    choices.set("q", asked);
    const response = await fetch(`/api/suggest?${choices}`).catch(() => {});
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
  const apply = () => {
    if (select.form.q.value || document.getElementById("total")) select.form.submit();
  };
  // An arrow key or a letter changes a closed list at every step, so that waits for Enter.
  // A choice from an open list comes after its key, or without one.
  let stepping = false;
  for (const type of ["keydown", "keypress"]) {
    select.addEventListener(type, (event) => {
      if (event.key === "Enter") {
        if (!select.selectedOptions[0].defaultSelected) setTimeout(apply);
      } else if (event.key !== "Tab") {
        stepping = true;
        setTimeout(() => { stepping = false; });
      }
    });
  }
  select.addEventListener("change", () => { if (!stepping) apply(); });
}

const form = document.querySelector("form[role=search]");
if (form) {
  suggestIn(form.q, document.getElementById("suggestions"));
  form.querySelectorAll("select").forEach(applyAtOnce);
  // After Back, a kept page would still show the choices by which it was left.
  addEventListener("pageshow", (event) => { if (event.persisted) form.reset(); });
}
