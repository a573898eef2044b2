// Watches a page from its start for what a capture cannot hold. loading.rs reads the result.

(() => {
  const key = Symbol.for("afterimage.watched");
  if (key in globalThis) return;
  /** @type {import("../../../capture/api.js").Afterimage} */
  const afterimage = Reflect.get(globalThis, "afterimage");
  /** @type {{errors: object, blankRead?: [string, string]}} */
  const watched = { errors: afterimage.watchErrors() };
  Object.defineProperty(globalThis, key, { value: watched });

  const { drawImage } = OffscreenCanvasRenderingContext2D.prototype;
  /** Each look reads a whole picture, and some pages copy theirs every frame. */
  let looksLeft = 8;

  /** @param {unknown} source */
  function isBlank(source) {
    const found = looksLeft > 0 && afterimage.canvases().find(({ context }) => context.canvas === source);
    if (!found || !found.width || !found.height) return false;
    looksLeft--;
    const { context, width, height } = found;
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    const attributes = context.getContextAttributes();
    if (!copy || !context.canvas.width || !context.canvas.height || attributes?.preserveDrawingBuffer !== false) return false;
    Reflect.apply(drawImage, copy, [source, 0, 0]);
    return copy.getImageData(0, 0, width, height).data.every((byte, at) => byte === 0 || (at % 4 === 3 && !attributes.alpha));
  }

  /** @type {[any, string][]} */
  const readers = [
    [globalThis.HTMLCanvasElement, "toDataURL"],
    [globalThis.HTMLCanvasElement, "toBlob"],
    [globalThis.CanvasRenderingContext2D, "drawImage"],
  ];
  for (const [{ prototype }, name] of readers.filter(([holder]) => holder)) {
    prototype[name] = new Proxy(prototype[name], {
      apply(native, receiver, args) {
        if (!watched.blankRead && isBlank(name === "drawImage" ? args[0] : receiver)) watched.blankRead = [name, String(new Error().stack)];
        return Reflect.apply(native, receiver, args);
      },
    });
  }
})();
