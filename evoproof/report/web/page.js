"use strict";

const signs = [...document.querySelectorAll(".sign")];
const panel = document.getElementById("chosen");
const NEEDS_A_LOOK = ".suspect, .conditional, .open, .unread";
let current = null;

function copyOf(id) {
  return document.getElementById(id).content.cloneNode(true);
}

function markInMap(sign) {
  document.querySelector(".cells .current")?.classList.remove("current");
  const cell = sign && document.querySelector(`.cells a[href="#${sign.id}"]`);
  cell?.classList.add("current");
  // Where the map scrolls with the page, showing the cell would lose the reader's place.
  if (cell && getComputedStyle(cell.closest("nav")).position === "sticky") {
    cell.scrollIntoView({ block: "nearest" });
  }
}

function open(sign) {
  current?.removeAttribute("aria-current");
  current = sign;
  sign.setAttribute("aria-current", "true");
  const about = copyOf(`about-${sign.id}`);
  for (const item of about.querySelectorAll("[data-shared]")) item.append(copyOf(item.dataset.shared));
  panel.replaceChildren(about);
  panel.parentElement.scrollTop = 0;
  document.body.classList.add("has-chosen");
  markInMap(sign);
  history.replaceState(null, "", `#${sign.id}`);
}

function close() {
  current?.removeAttribute("aria-current");
  current?.focus({ preventScroll: true });
  panel.replaceChildren();
  document.body.classList.remove("has-chosen");
  markInMap(null);
}

function goTo(sign) {
  open(sign);
  sign.scrollIntoView({ block: "center" });
  sign.focus({ preventScroll: true });
}

// Goes round from the last sign to the first.
function move(direction, selector) {
  const ordered = direction > 0 ? signs : [...signs].reverse();
  const start = ordered.indexOf(current) + 1;
  const next = [...ordered.slice(start), ...ordered.slice(0, start)].find((sign) => sign.matches(selector));
  if (next) goTo(next);
}

function signAt(hash) {
  const target = document.getElementById(hash.slice(1));
  return target?.matches(".sign") ? target : null;
}

function followAddress() {
  const sign = signAt(location.hash);
  if (sign) goTo(sign);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target) return;
  if (target.matches(".sign")) {
    open(target);
    // Enter and Space lead into the panel, and Escape leads back.
    if (event.detail === 0) panel.focus();
  } else if (target.id === "close") {
    close();
  } else if (target.dataset.next) {
    move(1, `.${target.dataset.next}`);
  } else if (signAt(target.hash)) {
    event.preventDefault();
    goTo(signAt(target.hash));
  }
});

const KEYS = {
  j: () => move(1, ".sign"),
  k: () => move(-1, ".sign"),
  n: () => move(1, NEEDS_A_LOOK),
  p: () => move(-1, NEEDS_A_LOOK),
  Escape: close,
};

document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) KEYS[event.key]?.();
});
window.addEventListener("hashchange", followAddress);
followAddress();
