// The quick way through a recording. Most calls need nothing but writing down: their objects are in the capture already, and
// the stacks are used up. Their trampolines list them here, in the capture's own words, and the recorder takes the list
// before it does anything else. See `src/record/repeats.rs`.

const LONGEST_REPEATED_LIST = 1024;
const REPEATS_ROOM = 1 << 15;

/** Each call's op, its number of words, then those words. */
let repeats = new Float64Array(0);
/** Where the finished calls end, and where the call in progress has got to. */
let repeatsEnd = 0;
let repeatCursor = 0;
/** Whose calls are listed, and whose words these are. @type {Watched | undefined} */
let repeatsOwner;
/** @type {WeakMap<object, number>} */
let repeatWords = new WeakMap();
/** Set while calls may be listed. @type {Context | undefined} */
let repeater;
/** The drawing buffer's size at the last draw, while further draws may be listed. A resize can come with no call. */
let repeatWidth = -1;
let repeatHeight = -1;

/** @param {boolean} draws */
function allowRepeats(draws) {
  if (repeatsOwner !== current.watched) [repeatsOwner, repeatWords] = [current.watched, new WeakMap()];
  if (!repeats.length) repeats = new Float64Array(REPEATS_ROOM + 2 * LONGEST_REPEATED_LIST);
  repeater = relocated.size || errorWatch ? undefined : repeatsOwner?.held;
  repeatWidth = draws && repeater ? repeater.drawingBufferWidth : -1;
  repeatHeight = draws && repeater ? repeater.drawingBufferHeight : -1;
}

/** Every way into the recorder starts with this. */
function handOverRepeats() {
  const length = repeatsEnd;
  repeater = undefined;
  repeatsEnd = 0;
  if (!length || !repeatsOwner) return;
  reserveWords(length);
  words.set(repeats.subarray(0, length));
  wasm_bindgen.repeat_calls(repeatsOwner.key, length);
}

/**
 * This and the next three return false if the call has to go the long way.
 * @param {object} receiver
 * @param {number} op
 * @param {boolean} [isDraw]
 */
function beginRepeat(receiver, op, isDraw) {
  if (!repeater || repeatsEnd > REPEATS_ROOM || (receiver !== repeater && watchedBy.get(receiver) !== repeatsOwner)) return false;
  repeats[repeatsEnd] = op;
  repeatCursor = repeatsEnd + 2;
  return !isDraw || (repeater.drawingBufferWidth === repeatWidth && repeater.drawingBufferHeight === repeatHeight);
}

/**
 * @param {number} conversion
 * @param {unknown} value
 */
function repeatNumber(conversion, value) {
  if (typeof value !== "number" && typeof value !== "boolean") return false;
  repeats[repeatCursor++] = numberWord(conversion, value);
  return true;
}

/** @param {any} object */
function repeatObject(object) {
  const word = object === null ? 0 : repeatWords.get(object);
  repeats[repeatCursor++] = word ?? 0;
  return word !== undefined;
}

/**
 * @param {number} conversion
 * @param {unknown} list
 */
function repeatList(conversion, list) {
  if (!(list instanceof LIST_CLASSES[conversion - FLOATS]) || list.length > LONGEST_REPEATED_LIST) return false;
  const out = repeats;
  let at = repeatCursor;
  out[at++] = list.length;
  for (let i = 0; i < list.length; i++) out[at++] = list[i];
  repeatCursor = at;
  return true;
}

/** Not reached if the browser throws. */
function endRepeat() {
  repeats[repeatsEnd + 1] = repeatCursor - repeatsEnd - 2;
  repeatsEnd = repeatCursor;
  callCount++;
}
