// Conveniences only: every page works without this file.

// The map takes longest to make, so it comes after the page. If that fails, its link stays.
async function loadMap(placeholder) {
  placeholder.setAttribute("aria-busy", "true");
  try {
    const reply = await fetch(placeholder.querySelector("a").href);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.ok) placeholder.replaceWith(page.querySelector("#map"));
  } finally {
    placeholder.removeAttribute("aria-busy");
  }
}
document.querySelectorAll(".waiting").forEach(loadMap);

// Pointing at a cluster in the list picks it out in the picture.
function pickOut({ target }) {
  const number = target.closest(".clusters [data-cluster]")?.dataset.cluster;
  for (const mark of document.querySelectorAll(".picture [data-cluster]")) {
    mark.classList.toggle("aside", number !== undefined && mark.dataset.cluster !== number);
  }
}
document.addEventListener("pointerover", pickOut);
document.addEventListener("focusin", pickOut);

const menu = document.querySelector(".menu");
document.addEventListener("click", ({ target }) => {
  if (menu && !menu.contains(target)) menu.open = false;
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && menu?.open) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "/" && !event.target.matches("[type=search], select")) {
    event.preventDefault();
    document.querySelector("[type=search]")?.select();
  }
});

// Empty boxes set nothing, so they need not clutter the address.
document.querySelector(".search")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
