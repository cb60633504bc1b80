// The page's theme, light or dark. It starts as the system's, and changes when that does or the user presses the button.

import { button } from "./dom.js";

export const theme = () => document.documentElement.dataset.theme ?? "light";

/** @param {() => void} changed */
export function watchTheme(changed) {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const choose = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    changed();
  };
  systemIsDark.onchange = () => choose(systemIsDark.matches);
  button("theme").onclick = () => choose(theme() === "light");
  choose(systemIsDark.matches);
}
