// Recording frame after frame, for a glitch that comes and goes.

/** A key is pressed some frames after the glitch that it means. */
const EARLIER_KEPT = 4;
/** If nothing draws for this long after a mark, it means the last frame that did. */
const MARK_PATIENCE_MS = 250;

/** @type {{isMarked: boolean, noFrameCame: AbortController} | undefined} */
let awaitingMark;

/**
 * @param {Target | undefined} target
 * @param {CaptureOptions} options
 */
async function captureUntilMarked(target, options) {
  if (capturing) throw new Error(ALREADY_CAPTURING);
  const { noFrameCame } = (awaitingMark = { isMarked: false, noFrameCame: new AbortController() });
  const signal = AbortSignal.any([noFrameCame.signal, options.signal ?? noFrameCame.signal]);
  const kept = [];
  try {
    do {
      kept.push(await captureNext(target, { ...options, signal }));
      kept.splice(0, kept.length - EARLIER_KEPT - 1);
    } while (!awaitingMark.isMarked);
  } catch (error) {
    if (!noFrameCame.signal.aborted || !kept.length) throw error;
  } finally {
    awaitingMark = undefined;
  }
  return Object.assign(kept[kept.length - 1], { earlier: kept.slice(0, -1) });
}

function mark() {
  const awaiting = awaitingMark;
  if (!awaiting) return;
  awaiting.isMarked = true;
  const giveUp = () => guarded(wasm_bindgen.has_drawn) || awaiting.noFrameCame.abort(new Error("Afterimage: no frame was drawn before the mark"));
  later(giveUp, MARK_PATIENCE_MS);
}
