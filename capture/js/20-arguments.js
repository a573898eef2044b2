// WebIDL's overload resolution and argument conversion. They are done here, once, and the browser gets the results, so
// a page's `valueOf` or iterator runs exactly as often as it would have.

// The bundler's generator of hooks uses the same numbers.
const INT = 0;
const UINT = 1;
const LONG = 2;
const FLOAT = 3;
const SKIP = 4;
const LENGTH = 5;
const BOOL = 6;
const OBJECT = 7;
const TEXT = 8;
const FLOATS = 9;
const INTS = 10;
const UINTS = 11;
const TEXTS = 12;
const VIEW = 13;
const VIEW_OR_NULL = 14;
const BYTES = 15;
const IMAGE = 16;

/** For `mostElements`: the last argument says how many. */
const DRAW_COUNT = -1;

const LIST_CLASSES = [Float32Array, Int32Array, Uint32Array];
const IMAGE_CLASSES = /^(HTML(Image|Canvas|Video)Element|Image(Bitmap|Data)|OffscreenCanvas|VideoFrame)$/;

/** @param {any} value */
const classOf = (value) => String(value?.[Symbol.toStringTag]);

/**
 * @param {number} conversion
 * @param {any} value
 */
function isData(conversion, value) {
  if (conversion === IMAGE) return IMAGE_CLASSES.test(classOf(value));
  if (value === null || value === undefined) return conversion !== VIEW;
  return ArrayBuffer.isView(value) || (conversion === BYTES && classOf(value).endsWith("ArrayBuffer"));
}

/**
 * @param {Overload[]} overloads
 * @param {any[]} args
 * @param {number} longest the most parameters that any overload has; further arguments are ignored
 */
function chooseOverload(overloads, args, longest) {
  const count = Math.min(args.length, longest);
  next: for (const overload of overloads) {
    const conversions = overload[1];
    if (count < overload[2] || count > conversions.length) continue;
    for (let i = 0; i < count; i++) if (conversions[i] >= VIEW && !isData(conversions[i], args[i])) continue next;
    return overload;
  }
  return undefined;
}

/**
 * Converts arguments in place. Returns false at one for which the browser will throw, with its own message.
 * @param {number[]} conversions
 * @param {any[]} args
 */
function convertArguments(conversions, args) {
  for (let i = 0; i < conversions.length && i < args.length; i++) {
    const conversion = conversions[i];
    const value = args[i];
    if (conversion <= LENGTH) {
      if (typeof value === "number") continue;
      if (typeof value === "symbol" || typeof value === "bigint") return false;
      args[i] = +value;
    } else if (conversion === OBJECT) {
      if (value !== null && value !== undefined && typeof value !== "object") return false;
    } else if (conversion === TEXT) {
      if (typeof value === "symbol") return false;
      args[i] = `${value}`;
    } else if (conversion >= FLOATS && conversion <= TEXTS) {
      const List = LIST_CLASSES[conversion - FLOATS];
      if (List && (value instanceof List || (ArrayBuffer.isView(value) && classOf(value) === List.name))) continue;
      if (Object(value) !== value || typeof value[Symbol.iterator] !== "function") return false;
      args[i] = List ? new List(value) : Array.from(value, (text) => `${text}`);
    }
  }
  return true;
}

/** @param {number} value */
const toLong = (value) => (Number.isFinite(value) ? Math.trunc(value) + 0 : 0);

/**
 * @param {number} conversion
 * @param {any} value
 */
function numberWord(conversion, value) {
  if (conversion === FLOAT) return Math.fround(value);
  if (conversion === INT) return value | 0;
  if (conversion === BOOL) return value ? 1 : 0;
  return conversion === UINT || conversion === LENGTH ? value >>> 0 : toLong(Number(value));
}

/**
 * Writes converted arguments as words, and returns how many.
 * @param {Overload} overload
 * @param {any[]} args
 */
function writeWords(overload, args) {
  const conversions = overload[1];
  reserveWords(conversions.length);
  let length = 0;
  for (let i = 0; i < conversions.length; i++) {
    const value = args[i];
    switch (conversions[i]) {
      case OBJECT:
        words[length++] = keyOf(value);
        break;
      case FLOATS:
      case INTS:
      case UINTS:
        length = writeList(overload, args, i, length);
        break;
      default:
        // Text and data stay here until the recorder asks for them.
        words[length++] = conversions[i] <= BOOL ? numberWord(conversions[i], value) : 0;
    }
  }
  return length;
}

/**
 * Writes only the elements that the call reads, or none if they are out of bounds. Returns the next free word.
 * @param {Overload} overload
 * @param {any[]} args
 * @param {number} index
 * @param {number} at
 */
function writeList(overload, args, index, at) {
  const conversions = overload[1];
  const list = args[index];
  const start = conversions[index + 1] === SKIP ? toLong(args[index + 1]) : 0;
  const most = overload[3] === DRAW_COUNT ? args[conversions.length - 1] | 0 : overload[3];
  const stated = conversions[index + 2] === LENGTH ? args[index + 2] >>> 0 : 0;
  let count = stated || Math.min(list.length - start, most);
  if (start < 0 || count < 0 || start + count > list.length) count = 0;
  reserveWords(at + count + conversions.length);
  const out = words;
  out[at++] = count;
  for (let i = 0; i < count; i++) out[at++] = list[start + i];
  return at;
}
