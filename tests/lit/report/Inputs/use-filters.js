const find = (query) => document.querySelector(query);
const all = (query) => [...document.querySelectorAll(query)];
const tell = (step) => say(step + ":", find("output").value,
  all(".finding").filter((each) => each.checkVisibility()).map((each) => each.id));
function choose(name, value) {
  const field = find(`[name=${name}]`);
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  tell(`${name}=${value}`);
}
function press(query) {
  find(query).click();
  tell(query);
}

tell("at first");
press("[name=all]");
choose("verdict", "miscompile");
choose("target", "x86_64");
choose("selector", "gisel");
choose("verdict", "");
choose("status", "fixed");
press("#tiles .crash");
press("#matrix [data-target=aarch64][data-selector=gisel]");
press("[name=all]");
choose("text", "g_load");
location.hash = "old-miscompile";
window.dispatchEvent(new Event("hashchange"));
say("open:", all(".finding[open]").filter((each) => each.checkVisibility()).map((each) => each.id));

say("lines drawn:", all("svg .line").filter((line) => line.getBBox().width > 300).length);
say("elements from the text:", all("img, marquee").length, "scripts:", document.scripts.length);
say("message:", JSON.stringify(find("[data-verdict=verifier] dd").textContent));
say("fetched:", performance.getEntriesByType("resource").length);
