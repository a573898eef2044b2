// What the recorder imports; see `src/host.rs`.

/** Browsers lose a page's oldest context when it makes about its seventeenth. */
const MOST_CONTEXTS = 14;

/** @type {WeakMap<object, string>} */
const labels = new WeakMap();
/** @type {string | undefined} */
let rendererName;

const host = {
  keyOf,
  classOf,
  /** @param {number} index */
  argument: (index) => current.args[index],
  newKey: () => ++lastKey,
  /** @param {object} object */
  settle: (object) => Hooks.setFresh(object, false),
  awaitQuiet: () => awaitQuiet(),
  allowRepeats,

  /**
   * @param {number} argument
   * @param {number} word
   */
  setWord: (argument, word) => void repeatWords.set(current.args[argument], word),

  forgetWords() {
    repeatWords = new WeakMap();
  },

  watchBlending() {
    indexedBlending = true;
  },

  /**
   * @param {object} object
   * @param {number} key
   * @param {boolean} fresh
   */
  stamp(object, key, fresh) {
    keys.set(object, key);
    Hooks.setFresh(object, fresh);
  },

  /** @param {object} object */
  holdWeakly(object) {
    if (current.watched) collected.register(object, [current.watched, keyOf(object)]);
    return new WeakRef(object);
  },

  /**
   * @param {string} name
   * @param {object} extension
   */
  hookExtension(name, extension) {
    const prototype = Object.getPrototypeOf(extension);
    const weak = new WeakRef(extension);
    if (current.watched) watchedBy.set(extension, current.watched);
    installHooks(prototype, Hooks.table[name.toLowerCase()] ?? []);
    return standIn(prototype, weak.deref.bind(weak));
  },

  /** @param {Error | undefined} stack */
  stackText(stack) {
    const { prepareStackTrace } = Error;
    if (prepareStackTrace) Reflect.set(Error, "prepareStackTrace", undefined);
    const text = String(stack?.stack);
    if (prepareStackTrace) Reflect.set(Error, "prepareStackTrace", prepareStackTrace);
    // Only V8 starts with the error's name.
    const ownLines = OWN_FRAMES + Number(text.startsWith("Error"));
    return text.slice(text.split("\n", ownLines).join("\n").length + 1);
  },

  /** @param {any} object */
  labelOf(object) {
    try {
      const label = labels.get(object) ?? object?.__SPECTOR_Metadata?.name ?? object?.label;
      return label ? String(label) : undefined;
    } catch {
      // The metadata is the page's, and so are any getters on it.
      return undefined;
    }
  },

  /** @param {any} source */
  sourceSize(source) {
    if (classOf(source) !== "HTMLImageElement") {
      return [source.videoWidth ?? source.displayWidth ?? source.width, source.videoHeight ?? source.displayHeight ?? source.height];
    }
    if (/^data:image\/svg|\.svgz?($|[?#])/i.test(source.currentSrc)) return [source.width, source.height];
    if (!source.srcset && source.parentElement?.localName !== "picture") return [source.naturalWidth, source.naturalHeight];
    // The natural size of an image from a srcset is divided by its density, and the upload's is not.
    const plain = Object.assign(new Image(), { crossOrigin: source.crossOrigin, src: source.currentSrc });
    return [plain.naturalWidth || source.naturalWidth, plain.naturalHeight || source.naturalHeight];
  },

  /** @param {any} object */
  fields(object) {
    const pairs = [];
    for (const name in object) if (typeof object[name] !== "object") pairs.push([name, object[name]]);
    return pairs;
  },

  renderer() {
    const live = [...watchedContexts].filter((watched) => !watched.lost);
    if (rendererName || live.length > MOST_CONTEXTS || !globalThis.OffscreenCanvas) return rendererName;
    const gl = new OffscreenCanvas(1, 1).getContext("webgl", { antialias: false, depth: false });
    const info = gl?.getExtension("WEBGL_debug_renderer_info");
    rendererName = info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : undefined;
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
    return rendererName;
  },
};
