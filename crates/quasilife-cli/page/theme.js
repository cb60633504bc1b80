// Light or dark: as the system has it, until the user chooses.

import { button } from "./dom.js";

export const theme = () => document.documentElement.dataset.theme ?? "light";

/** @param {() => void} changed */
export function watchTheme(changed) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const choose = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    changed();
  };
  dark.onchange = () => choose(dark.matches);
  button("theme").onclick = () => choose(theme() === "light");
  choose(dark.matches);
}
