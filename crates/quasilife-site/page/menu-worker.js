// The worker that gives the menu, and draws its objects. Its first message is the compiled module.

import { initSync, menu, thumbnail } from "./board.js";

onmessage = ({ data: module }) => {
  initSync({ module });
  postMessage(menu());
  onmessage = ({ data: [number, palette] }) => postMessage(new TextDecoder().decode(thumbnail(number, palette)));
};
