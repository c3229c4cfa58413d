// Light or dark. The choice is kept, where the browser lets a file keep anything.

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem("loopjury-theme", root.dataset.theme));
}

document.documentElement.dataset.theme = withStorage((storage) => storage.getItem("loopjury-theme")) ?? "";
