// Filters, the theme switch and the copy buttons. The report reads well without them.
"use strict";

{
  const root = document.documentElement;
  /** @param {string} selector @returns {HTMLElement[]} */
  const all = (selector) => Array.from(document.querySelectorAll(selector));
  const search = document.querySelector("input");

  /** @param {HTMLElement} button */
  const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

  const applyFilters = () => {
    const tags = all(".filter").filter(isPressed).map((button) => button.dataset.tag);
    const wanted = search?.value.trim().toLowerCase() ?? "";
    for (const card of all(".card")) {
      const tagged = tags.length === 0 || card.dataset.tags?.split(",").some((tag) => tags.includes(tag));
      card.hidden = !(tagged && card.querySelector("summary")?.textContent?.toLowerCase().includes(wanted));
    }
    for (const section of all(".cards")) section.hidden = !section.querySelector(".card:not([hidden])");
    all("#no-match")[0].hidden = all(".cards").some((section) => !section.hidden);
  };

  /** @param {HTMLElement} button */
  const copySnippet = async (button) => {
    const snippet = /** @type {HTMLElement} */ (button.previousElementSibling);
    try {
      await navigator.clipboard.writeText(snippet.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(snippet);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };

  for (const button of all(".filter")) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", String(!isPressed(button)));
      applyFilters();
    });
  }
  search?.addEventListener("input", applyFilters);
  for (const button of all(".copy")) button.addEventListener("click", () => copySnippet(button));
  all("#theme")[0].addEventListener("click", () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  });
  root.classList.add("live");
}
