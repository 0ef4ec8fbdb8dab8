"use strict";

const results = [...document.querySelectorAll("main > details")];
const texts = results.map((result) => result.firstElementChild.textContent.toLowerCase());
const buttons = [...document.querySelectorAll("nav button")];
const search = document.querySelector("nav input");
let verdict = "";

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  results.forEach((result, index) => {
    const wanted = !verdict || result.dataset.verdict === verdict;
    result.hidden = !(wanted && words.every((word) => texts[index].includes(word)));
  });
  buttons.forEach((button) => button.setAttribute("aria-pressed", button.value === verdict));
  document.getElementById("none").hidden = results.some((result) => !result.hidden);
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    verdict = button.value === verdict ? "" : button.value;
    filter();
  });
}
search?.addEventListener("input", filter);

// A long report builds a result's details only when it is opened.
document.querySelector("main").addEventListener("click", (event) => {
  const waiting = event.target.closest("details")?.querySelector("template");
  waiting?.replaceWith(waiting.content);
});
