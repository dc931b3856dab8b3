"use strict";

const form = document.getElementById("filters");
const fields = form.elements;
const findings = [...document.querySelectorAll(".finding")];
const groups = [...document.querySelectorAll(".group:not(.review)")];
const isNews = (finding) => "news" in finding.dataset;

// A closed group opens by itself once the filters leave this few in all.
const FEW = 40;

function passes(finding) {
  const wanted = (name) => ["", finding.dataset[name]].includes(fields[name].value);
  const text = fields.text.value.trim().toLowerCase();
  return (fields.status.value === "news" ? isNews(finding) : wanted("status")) &&
    ["verdict", "target", "selector"].every(wanted) &&
    (!text || finding.textContent.toLowerCase().includes(text));
}

function update() {
  for (const finding of findings) finding.hidden = !passes(finding);
  const shown = findings.filter((finding) => !finding.hidden).length;
  for (const group of groups) {
    const count = group.querySelectorAll(".finding:not([hidden])").length;
    group.querySelector(".count").textContent = count;
    group.hidden = count === 0;
    group.open = !group.matches(".selection-failure") || shown <= FEW || count === shown;
  }
  form.querySelector("output").value = `${shown} of ${findings.length}`;
  fields.all.disabled = shown === findings.length;
}

function showOnly(filters) {
  for (const name of ["status", "verdict", "target", "selector", "text"])
    fields[name].value = filters[name] ?? "";
  update();
}

// report.html#ID is a link to one finding.
function revealLinked() {
  const finding = findings.find((each) => "#" + encodeURIComponent(each.id) === location.hash);
  if (!finding) return;
  if (finding.hidden) showOnly({});
  finding.open = finding.closest(".group").open = true;
  finding.scrollIntoView();
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
fields.all.addEventListener("click", () => showOnly({}));
for (const button of document.querySelectorAll("#tiles button, #matrix button"))
  button.addEventListener("click", () => showOnly(button.dataset));
window.addEventListener("hashchange", revealLinked);

form.hidden = false;
showOnly({ status: findings.some(isNews) ? "news" : "" });
revealLinked();
