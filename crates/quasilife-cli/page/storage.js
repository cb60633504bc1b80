// What the browser keeps: the user's settings for good, and a tab's work until it is closed. It may refuse to keep anything.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * Null if nothing was kept.
 * @type {(area: Area, name: string) => any}
 */
export function recall(area, name) {
  try {
    return JSON.parse(window[area].getItem(`quasilife-${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Says whether there was room.
 * @type {(area: Area, name: string, value: unknown) => boolean}
 */
export function remember(area, name, value) {
  try {
    window[area].setItem(`quasilife-${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Gives each field that is marked as a setting the value that it was last given. */
export function keepSettings() {
  const fields = [...document.querySelectorAll("input")].filter((field) => field.hasAttribute("data-setting"));
  const settings = recall("localStorage", "settings") ?? {};
  for (const field of fields) {
    Object.assign(field, settings[field.id]);
    field.addEventListener("input", () => {
      remember("localStorage", "settings", Object.fromEntries(fields.map(({ id, value, checked }) => [id, { value, checked }])));
    });
  }
}
