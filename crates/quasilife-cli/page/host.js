// Where the board is: here, in the server of `quasilife view`. The static site has another file in this one's place.

/**
 * @import { Channel, ChannelListener } from "./connection.js"
 * @import { Menu } from "./library.js"
 */

/** @type {() => Promise<Menu>} */
export const loadMenu = async () => (await fetch("menu.json")).json();

/**
 * The address of a picture of an object in the menu.
 * @type {(number: number, palette: string) => Promise<string>}
 */
export const thumbnail = async (number, palette) => `objects/${palette}/${number}`;

/** @type {(listener: ChannelListener) => Channel} */
export function openChannel(listener) {
  const socket = new WebSocket(`ws://${location.host}/board`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => listener.opened();
  socket.onmessage = ({ data }) => listener.received(data);
  socket.onclose = () => listener.closed("lost");
  // The server interrupts a board when it is told to stop, so there is never a need to end one.
  return { send: (message) => socket.send(message), abandon() {} };
}
