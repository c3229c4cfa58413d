// Links and keys. No card that they lead to lies under the bar of filters.

const barHeight = () => (getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0);

function visit(element) {
  element?.focus({ preventScroll: true });
  if (element) scrollBy(0, element.getBoundingClientRect().top - barHeight() - 8);
}

function goTo(item) {
  if (!document.getElementById(item.id)) (state.shown.includes(item) ? show : clearFilters)(item);
  visit(document.getElementById(item.id));
}

// Browsers differ in which characters of a fragment they encode.
function linkedItem(hash) {
  try {
    return itemsById.get(decodeURIComponent(hash.slice(1)));
  } catch {
    return undefined;
  }
}

// The browser's own memory of the scroll position is of another stretch of the list.
function followLink() {
  const item = linkedItem(location.hash);
  history.scrollRestoration = item ? "manual" : "auto";
  if (item) goTo(item);
}

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > barHeight() + 16 && top < innerHeight;
}

function focusedCard() {
  const focused = document.activeElement.closest(".card");
  return focused && isInSight(focused) ? focused : null;
}

// Without a card in focus and in sight, either key takes the first one that the reader sees.
function stepBy(step) {
  const here = focusedCard();
  const beside = () => (step > 0 ? here.nextElementSibling : here.previousElementSibling);
  if (here && !beside()) extend(step * BATCH);
  visit(here ? beside() : [...cards.children].find(isInSight) ?? cards.firstElementChild);
}

function clearKeepingPlace() {
  const here = focusedCard();
  if (!clear.hidden) clearFilters(itemsById.get(here?.id));
  if (here) visit(document.getElementById(here.id));
  else cards.focus({ preventScroll: true });
}

function focusSearch() {
  search.focus();
  search.select();
}

function onKey(event) {
  const isTyping = event.target.matches("input, select");
  const keys = isTyping ? { Enter: () => event.target === search && cards.focus({ preventScroll: true }), Escape: clearKeepingPlace }
    : { "/": focusSearch, j: () => stepBy(1), k: () => stepBy(-1), Escape: clearKeepingPlace };
  if (!Object.hasOwn(keys, event.key) || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (keys[event.key]() !== false) event.preventDefault();
}

function startNavigation() {
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followLink);
  addEventListener("load", followLink);
  // A second click on one link changes no hash.
  addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && setTimeout(followLink));
  new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${barHeight()}px`)).observe(bar);
  new IntersectionObserver((entries) => entries.at(-1).isIntersecting && extend(BATCH), { rootMargin: "400px" }).observe(later);
  followLink();
}
