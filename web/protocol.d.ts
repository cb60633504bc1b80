// Made from the viewer's Rust types by its test in protocol.rs. Do not edit.
export type Card = {
/**
 * `still life`, `oscillator`, `spaceship` or `glider`.
 */
kind: string,
/**
 * An object's code, or a glider's species.
 */
code: string, name: string | null, period: number | null,
/**
 * A glider's speed, in edges a generation.
 */
speed: number | null, known: boolean, word: string | null, };
export type Dots = { centre: Spot, size: [number, number],
/**
 * Dots to an edge.
 */
scale: number,
/**
 * About how many dots wide a tile is.
 */
width: number,
/**
 * For each, its place in the rows times 256, plus its state.
 */
list: Slice, };
export type Download = { name: string | null, extension: string, bytes: Slice, };
export type Figure = { origin: Spot, ends: Slice, corners: Slice, };
export type HandNews = { name: string | null,
/**
 * Whether it is the selection.
 */
moving: boolean,
/**
 * None if it fits nowhere in view.
 */
ghost: Figure | null,
/**
 * The ways that the ghost's gliders will go.
 */
courses: Figure, };
export type Heading = { name: string | null, comments: string, tiling: string, embedded: boolean,
/**
 * The formats in which it can be saved.
 */
formats: Array<string>, neighbourhood: string, boundary: string, rule: string,
/**
 * The rule, as the text of a rule file.
 */
table: string, states: number,
/**
 * By state, those that the rule's file gives. It is empty if that gives none.
 */
colours: Array<[number, number, number] | null>, };
export type Hover = { address: string, kind: string, state: number,
/**
 * How many of its neighbours are in state 1.
 */
alive: number, tile: Figure, neighbours: Figure, };
export type LaterBackup = { packed: string, age: number, };
export type LinkKind = "soup" | "object" | "tiles";
export type MenuEntry = {
/**
 * What makes it.
 */
word: string, name: string | null,
/**
 * An object's code, or a glider's species.
 */
code: string, kind: string, period: number | null, tiling: string,
/**
 * None if it is a table.
 */
rule: string | null, neighbourhood: string,
/**
 * More that it can be found by.
 */
keywords: string, };
export type Notice = { text: string,
/**
 * Whether it tells of a loss that Undo would make good.
 */
offers_undo: boolean, };
export type PageFrame = {
/**
 * Counts are text, since they can pass 2^53.
 */
generation: string, population: string, age: number,
/**
 * The age that the run is hurrying to.
 */
goal: number | null,
/**
 * It changes with each edit.
 */
edition: number,
/**
 * How many orders have been obeyed or refused, not counting those that ask for a frame.
 */
heard: number, playing: boolean, rate: number | null, following: boolean, trailing: boolean,
/**
 * How many files are being written.
 */
exporting: number, undoable: boolean, redoable: boolean, settled: Settled | null, plot: Array<[number, number]>,
/**
 * Only in the first frame of an edition.
 */
heading: Heading | null, view: ViewChanges,
/**
 * Where the page must look.
 */
aim: [Spot, number] | null,
/**
 * Where the page should drift to.
 */
focus: Spot | null, trail: Figure | null, hover: Hover | null, label: [Card, Figure] | null, selection: SelectionNews | null, hand: HandNews | null, start: StartBackup | null, later: LaterBackup | null, downloads: Array<Download>, notices: Array<Notice>, errors: Array<Refusal>, };
export type Refusal = { text: string, field: TextField | null, };
export type SelectionNews = { count: number, tiles: Figure | null, bounds: Figure,
/**
 * For the clipboard. Only in the first frame of a selection.
 */
text: string | null, };
export type Settled = { generation: string,
/**
 * The generation at which it settled, counted from the last edit.
 */
lifetime: number, period: number,
/**
 * Whether spaceships are flying off. They do not count in the period.
 */
ships: boolean, };
export type SheetNews = { corner: [number, number],
/**
 * Only the first time.
 */
shapes: SheetShapes | null, states: Slice, };
export type SheetShapes = { marks: Slice, ends: Slice, corners: Slice, };
export type Slice = [number, number];
export type Spot = [number, number, number, number];
export type StartBackup = {
/**
 * Empty if the pattern is too large.
 */
packed: string, extension: string,
/**
 * None if the pattern is too large for one.
 */
link: [LinkKind, string] | null, };
export type TextField = "rule" | "table";
export type ViewChanges = {
/**
 * Whether the page must first forget all its sheets.
 */
afresh: boolean, dropped: Array<[number, number]>, sheets: Array<SheetNews>,
/**
 * Whether more sheets are on their way.
 */
partial: boolean,
/**
 * In place of tiles.
 */
dots: Dots | null, };
