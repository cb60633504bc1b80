// The page's theme, light or dark. It is the system's, unless the user has chosen the other.

import { button } from "./dom.js";
import { recall, remember } from "./storage.js";

export const theme = () => document.documentElement.dataset.theme ?? "light";

/** @param {() => void} changed */
export function watchTheme(changed) {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const ofSystem = () => (systemIsDark.matches ? "dark" : "light");
  /** @param {string | null} chosen */
  const use = (chosen) => {
    document.documentElement.dataset.theme = chosen ?? ofSystem();
    changed();
  };
  systemIsDark.onchange = () => use(recall("localStorage", "theme"));
  button("theme").onclick = () => {
    const other = theme() === "light" ? "dark" : "light";
    remember("localStorage", "theme", other === ofSystem() ? null : other);
    use(other);
  };
  use(recall("localStorage", "theme"));
}
